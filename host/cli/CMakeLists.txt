# Not a library: each command registers itself, so the linker must keep every file.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(antipode ${sources})
set_target_properties(antipode PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANTIPODE_BIN_DIR})
target_compile_definitions(antipode PRIVATE ANTIPODE_VERSION="${PROJECT_VERSION}")
target_include_directories(antipode PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(antipode PRIVATE host_audit host_inspect host_kit host_report Boost::program_options)
add_dependencies(antipode antipode-worker shipped_plugins)
