add_custom_target(shipped_plugins)

# The version of each model's, loss's and sampler's numerics: the release that last changed a number which it
# computes. tests/upgrade ties each to pinned results. A plugin that is not listed counts by its
# binary, and a data set's plugin by the data that it gives.
foreach(name ego_gcn gf_cf item_knn lightgcn most_popular ahns diffusion dins dns graph_dns in_batch
             mixgcf path_density path_length popularity python uniform bpr_loss softmax_loss)
  set(${name}_numerics NUMERICS antipode-0.1.0)
endforeach()
foreach(name cheby_cf ease ials simgcl xsimgcl dens dislikes softmax srns warp
             bce_loss ccl_loss direct_au_loss hinge_loss psl_loss)
  set(${name}_numerics NUMERICS antipode-0.2.0)
endforeach()

# Builds the sources of the calling folder as the plugin of that name, linked with the arguments.
function(antipode_ship_plugin)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  # A loss may have the name of a sampler.
  if(CMAKE_CURRENT_SOURCE_DIR MATCHES "/losses/[^/]+$")
    string(APPEND name _loss)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  antipode_add_plugin(${name} ${sources} ${${name}_numerics} CODE . ${PROJECT_SOURCE_DIR}/plugin_api)
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${ANTIPODE_PLUGIN_DIR})
  add_dependencies(shipped_plugins ${name})
  install(TARGETS ${name} DESTINATION lib/antipode/plugins)
endfunction()

antipode_add_folders(*/*)
