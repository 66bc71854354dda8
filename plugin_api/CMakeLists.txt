find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)

add_library(antipode_sdk INTERFACE)
add_library(Antipode::sdk ALIAS antipode_sdk)
set_target_properties(antipode_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(antipode_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(antipode_sdk INTERFACE cxx_std_20)
target_link_libraries(antipode_sdk INTERFACE Eigen3::Eigen)

include(cmake/AntipodePlugin.cmake)
