include(${CMAKE_CURRENT_LIST_DIR}/libreward-targets.cmake)
