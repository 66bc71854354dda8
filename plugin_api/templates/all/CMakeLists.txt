cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo")
project(@NAME@ LANGUAGES CXX)

find_package(Antipode REQUIRED HINTS [==[@PACKAGE@]==])
antipode_add_plugin(@NAME@ plugin.cpp)
