# Not a plugin: what the plugins that read text share.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(dataset_text STATIC ${sources})
target_include_directories(dataset_text PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(dataset_text PUBLIC Antipode::sdk fmt::fmt)
