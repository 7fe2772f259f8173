# The package's native/ folder holds the library, the program and the version of the torch that they were built
# for. In a checkout it is a link to build/. A standalone LibTorch has no version.py and no use for the package.
set(torch_version_file ${LIBREWARD_TORCH_LIBRARY_DIR}/../version.py)
if(NOT SKBUILD AND NOT EXISTS ${torch_version_file})
  return()
endif()

# Unlike the headers, this names the build as well: +cpu and +cu130 link different libraries.
file(STRINGS ${torch_version_file} version_line REGEX "^__version__")
string(REGEX MATCH "[0-9][^'\"]*" torch_version "${version_line}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/torch_version.txt CONTENT "${torch_version}\n")

if(SKBUILD)
  install(TARGETS reward reward_program reward_torch
    LIBRARY DESTINATION libreward/native NAMELINK_SKIP
    RUNTIME DESTINATION libreward/native)
  install(FILES ${PROJECT_BINARY_DIR}/torch_version.txt DESTINATION libreward/native)
endif()
