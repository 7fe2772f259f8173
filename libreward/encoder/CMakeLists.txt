include(torch.cmake)
find_package(hwy REQUIRED)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cuda/kernels.cu)
file(READ cuda/kernels.cu KERNEL_SOURCE)
configure_file(cuda/kernel_source.h.in encoder/cuda/kernel_source.h @ONLY)

# The Python package downloads these revisions, and the library looks for them.
set(pinned_revisions ${PROJECT_SOURCE_DIR}/libreward/python/libreward/pinned_revisions.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pinned_revisions})
file(READ ${pinned_revisions} PINNED_REVISIONS)
configure_file(pinned_revisions.h.in encoder/pinned_revisions.h @ONLY)

libreward_stage(encoder
  SOURCES encoder.cpp hub_cache.cpp model_files.cpp
  USES nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(reward_encoder SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# What needs LibTorch. The stage above loads it on demand, as the module below.
libreward_stage(engines
  SOURCES device.cpp network_weights.cpp packed_engine.cpp precision.cpp safetensors.cpp torchscript.cpp
          tile_heights.cpp traced_engine.cpp
          cpu/attention.cpp cpu/backend.cpp cpu/cosines.cpp cpu/kernels.cpp cpu/packed_linear.cpp
          cpu/panel_product.cpp cpu/short_sums.cpp cuda/backend.cpp cuda/program.cpp
  USES libtorch Boost::headers hwy::hwy nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(reward_engines SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# The kernels keep vectors in arrays, which SVE's sizeless types forbid; those processors have NEON too.
# Contraction is off so that only the fused multiply-adds written out happen, whatever the compiler inlines.
target_compile_definitions(reward_engines PRIVATE
                           "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_SSSE3)")
target_compile_options(reward_engines PRIVATE -ffp-contract=off)

add_library(reward_torch MODULE torch_module.cpp)
target_link_libraries(reward_torch PRIVATE reward_engines libtorch)
target_link_options(reward_torch PRIVATE LINKER:--exclude-libs,ALL)
# Clang leaves a sanitizer's runtime to the program that loads the module.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  target_link_options(reward_torch PRIVATE LINKER:--no-undefined)
endif()
if(NOT SKBUILD)
  install(TARGETS reward_torch LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
