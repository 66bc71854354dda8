add_custom_target(shipped_plugins)

# Builds the sources of the calling folder as the plugin of that name, linked with the arguments.
function(antipode_ship_plugin)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  antipode_add_plugin(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${ANTIPODE_PLUGIN_DIR})
  add_dependencies(shipped_plugins ${name})
  install(TARGETS ${name} DESTINATION lib/antipode/plugins)
endfunction()

antipode_add_folders(*/*)
