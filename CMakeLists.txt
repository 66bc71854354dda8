cmake_minimum_required(VERSION 3.25)
project(Antipode VERSION 0.2.0 LANGUAGES C CXX)

option(ANTIPODE_HOST "Build the executable and its plugins, not just the SDK" ${PROJECT_IS_TOP_LEVEL})
option(ANTIPODE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Only the kernels fuse a product with a sum, so that the compiler's choices change no bits.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off>")
# GCC 12 warns wrongly about "text" + std::string (its bug 105329).
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

add_subdirectory(plugin_api)
if(NOT ANTIPODE_HOST)
  return()
endif()

# The host finds its plugins and the CMake package from its own place, here as when installed.
set(ANTIPODE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ANTIPODE_PLUGIN_DIR ${ANTIPODE_BIN_DIR}/plugins)

find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)

# Adds each folder here that has a CMakeLists.txt.
function(antipode_add_folders pattern)
  file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Compiles files into a target: NAME.inc lists a {"path under FOLDER", "text"}, for each match.
function(antipode_embed target name folder pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/${pattern})
  set(entries "")
  foreach(file IN LISTS files)
    file(READ ${folder}/${file} text)
    string(APPEND entries "{\"${file}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
  endforeach()
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_subdirectory(plugin_api/kernels)
add_subdirectory(plugin_api/encoder)
add_subdirectory(plugins)
add_subdirectory(host)
include(packaging/package.cmake)
if(ANTIPODE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
