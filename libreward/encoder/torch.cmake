# Defines the target libtorch from TORCH_ROOT, or else from the torch wheel of Python_EXECUTABLE. With a CUDA
# wheel find_package(Torch) demands a CUDA toolkit, which trainer images often lack, so it is not used.
set(TORCH_ROOT "" CACHE PATH "A folder with LibTorch's include/ and lib/")
set(torch_root ${TORCH_ROOT})
if(NOT torch_root)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])"
    OUTPUT_VARIABLE torch_root OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
set(version_header ${torch_root}/include/torch/headeronly/version.h)
if(NOT EXISTS ${version_header})
  set(version_header ${torch_root}/include/torch/csrc/api/include/torch/version.h)
endif()
if(NOT EXISTS ${version_header})
  message(FATAL_ERROR "No LibTorch found: install torch for ${Python_EXECUTABLE}, or pass -DTORCH_ROOT=DIR")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})

file(STRINGS ${version_header} version_lines REGEX "#define TORCH_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." torch_version)
if(torch_version VERSION_LESS 2.7)
  message(FATAL_ERROR "libreward needs torch 2.7 or later; ${torch_root} has ${torch_version}")
endif()
set(LIBREWARD_TORCH_VERSION ${torch_version} CACHE INTERNAL "")
set(LIBREWARD_TORCH_LIBRARY_DIR ${torch_root}/lib CACHE INTERNAL "")

add_library(libtorch INTERFACE IMPORTED GLOBAL)
target_include_directories(libtorch SYSTEM INTERFACE ${torch_root}/include
                           ${torch_root}/include/torch/csrc/api/include)
target_link_libraries(libtorch INTERFACE ${torch_root}/lib/libtorch_cpu.so ${torch_root}/lib/libc10.so)
if(EXISTS ${torch_root}/lib/libtorch_cuda.so)
  # It registers the CUDA backend as it loads. Nothing names its symbols, so --as-needed would drop it.
  target_link_libraries(libtorch INTERFACE
                        "-Wl,--push-state,--no-as-needed,${torch_root}/lib/libtorch_cuda.so,--pop-state")
endif()
