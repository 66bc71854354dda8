find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC host_plugins GTest::gmock GTest::gtest_main)
target_compile_definitions(test_support PRIVATE
  ANTIPODE_BIN_DIR="${ANTIPODE_BIN_DIR}"
  ANTIPODE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ANTIPODE_TEST_PLUGIN_DIR="${CMAKE_CURRENT_BINARY_DIR}/test-plugins")
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(test_support PUBLIC -O1)

# Builds the sources of the calling folder as the test program FOLDER_test, linked with the
# arguments.
function(antipode_add_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE test_support ${ARGN})
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

# Builds a plugin into test_plugin_folder(FOLDER), where the host does not look by itself.
function(antipode_add_test_plugin folder name)
  antipode_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/test-plugins/${folder})
  target_compile_options(${name} PRIVATE -O1)
endfunction()

antipode_add_folders(*)
