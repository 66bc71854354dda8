cmake_minimum_required(VERSION 3.25)
project(Antipode VERSION 0.1.0 LANGUAGES C CXX)

option(ANTIPODE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Only the kernels fuse a product with a sum, so that the compiler's choices change no bits.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
# GCC 12 warns wrongly about "text" + std::string (its bug 105329).
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

# The build tree has an installed tree's shape: the host finds all else from its own place.
set(ANTIPODE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ANTIPODE_PLUGIN_DIR ${ANTIPODE_BIN_DIR}/plugins)

find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)

# Adds each folder here that has a CMakeLists.txt.
function(antipode_add_folders pattern)
  file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(plugin_api)
add_subdirectory(plugins)
add_subdirectory(host)
if(ANTIPODE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
