# Each fuzz_<name> checks the properties of one family of parsers. With LIBREWARD_FUZZ, which needs Clang,
# libFuzzer drives it; otherwise seeded random edits do.
option(LIBREWARD_FUZZ "Drive the fuzz targets with libFuzzer" OFF)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

if(NOT LIBREWARD_FUZZ)
  add_library(random_edits OBJECT random_edits.cpp)
  target_include_directories(random_edits PRIVATE ${PROJECT_SOURCE_DIR}/libreward)
endif()

# Where SOURCES are named, libFuzzer gets those alone, so that it need not wait for LibTorch's headers.
function(fuzz_target name)
  cmake_parse_arguments(FUZZ "" "" "STAGES;SOURCES" ${ARGN})
  add_executable(fuzz_${name} ${name}.cpp)
  target_compile_options(fuzz_${name} PRIVATE -O1)
  target_link_libraries(fuzz_${name} PRIVATE reward_math reward_text nlohmann_json::nlohmann_json)
  if(NOT LIBREWARD_FUZZ)
    target_link_libraries(fuzz_${name} PRIVATE random_edits ${FUZZ_STAGES})
    return()
  endif()
  if(NOT FUZZ_SOURCES)
    target_link_libraries(fuzz_${name} PRIVATE ${FUZZ_STAGES})
  endif()
  list(TRANSFORM FUZZ_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/libreward/)
  target_sources(fuzz_${name} PRIVATE ${FUZZ_SOURCES})
  target_include_directories(fuzz_${name} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/libreward/config
                             $<TARGET_PROPERTY:libtorch,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(fuzz_${name} PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>
                        ZLIB::ZLIB PkgConfig::re2)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

fuzz_target(segmenter)
fuzz_target(tokenizer)
fuzz_target(formulas)
fuzz_target(answers STAGES reward_records reward_reward SOURCES records/chat.cpp reward/gold_text.cpp )
fuzz_target(safetensors STAGES reward_engines SOURCES encoder/safetensors.cpp)
fuzz_target(records STAGES reward_records reward_config)
fuzz_target(groups STAGES reward)
if(LIBREWARD_FUZZ)
  # Guiding libFuzzer through the network's loops would only slow it.
  target_compile_options(reward_engines PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
