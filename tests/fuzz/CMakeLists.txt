# A libFuzzer program for each plugin that parses; `run` in this folder builds and runs them.
option(ANTIPODE_FUZZ "Build the fuzzers, with Clang" OFF)
if(NOT ANTIPODE_FUZZ)
  return()
endif()

find_package(LibArchive REQUIRED)
add_library(fuzz_harness OBJECT parse_fuzzer.cpp)
target_link_libraries(fuzz_harness PRIVATE Antipode::sdk LibArchive::LibArchive)
foreach(plugin table adjacency jsonl matrix_market npz)
  add_executable(${plugin}_fuzzer $<TARGET_OBJECTS:fuzz_harness> $<TARGET_PROPERTY:${plugin},SOURCES>)
  target_link_libraries(${plugin}_fuzzer PRIVATE $<TARGET_PROPERTY:${plugin},LINK_LIBRARIES>
    LibArchive::LibArchive)
  target_link_options(${plugin}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
