add_library(host_stages INTERFACE)

# Builds the sources of the calling folder as the library host_FOLDER, linked with the arguments.
function(antipode_add_stage)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(host_${name} STATIC ${sources})
  target_include_directories(host_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(host_${name} PUBLIC Antipode::sdk fmt::fmt ${ARGN})
  target_link_libraries(host_stages INTERFACE host_${name})
endfunction()

antipode_add_folders(*)
