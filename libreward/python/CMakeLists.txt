# The package's native/ folder holds the library, the program and this file. In a checkout it is a link to build/.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/torch_version.txt CONTENT "${LIBREWARD_TORCH_VERSION}\n")

if(SKBUILD)
  install(TARGETS reward reward_program
    LIBRARY DESTINATION libreward/native NAMELINK_SKIP
    RUNTIME DESTINATION libreward/native)
  install(FILES ${PROJECT_BINARY_DIR}/torch_version.txt DESTINATION libreward/native)
endif()
