set(public_headers ${PROJECT_SOURCE_DIR}/libreward/include)
file(STRINGS ${public_headers}/libreward/reward.h abi_line REGEX "^#define REWARD_ABI_VERSION")
string(REGEX MATCH "[0-9]+" abi_version "${abi_line}")

add_library(reward SHARED arguments.cpp guard.cpp owned_result.cpp preparer.cpp reward.cpp)
add_library(libreward::reward ALIAS reward)
target_include_directories(reward PUBLIC $<BUILD_INTERFACE:${public_headers}>)
target_compile_definitions(reward PRIVATE LIBREWARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(reward PRIVATE reward_calibration reward_math reward_records reward_scoring)
# Hidden visibility alone would still export the instances of standard templates.
target_link_options(reward PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(reward PROPERTIES
  SOVERSION ${abi_version}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

if(SKBUILD)
  return()
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/libreward)
install(TARGETS reward EXPORT libreward-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${public_headers}/ TYPE INCLUDE)
install(EXPORT libreward-targets NAMESPACE libreward:: DESTINATION ${package_folder})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(libreward-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES libreward-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/libreward-config-version.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH includedir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(libreward.pc.in libreward.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libreward.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
