add_library(antipode_sdk INTERFACE)
add_library(Antipode::sdk ALIAS antipode_sdk)
target_include_directories(antipode_sdk INTERFACE include)
target_compile_features(antipode_sdk INTERFACE cxx_std_20)
target_link_libraries(antipode_sdk INTERFACE Eigen3::Eigen)

include(cmake/AntipodePlugin.cmake)
