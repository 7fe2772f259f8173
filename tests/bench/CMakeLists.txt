add_executable(bench_driver driver.c)
target_link_libraries(bench_driver PRIVATE libreward::reward)
