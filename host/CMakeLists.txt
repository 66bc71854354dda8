# Builds the sources of the calling folder as the library host_FOLDER, linked with the arguments.
# It can include the headers of the layers that it links, directly or not, and of no others.
function(antipode_add_layer)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  foreach(library IN LISTS ARGN)
    if(library MATCHES "^host_" AND NOT TARGET ${library})
      message(FATAL_ERROR "host/${name} cannot use ${library}, which is not below it")
    endif()
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(host_${name} STATIC ${sources})
  set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${headers}/host)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/host/${name} SYMBOLIC)
  target_include_directories(host_${name} PUBLIC ${headers})
  target_link_libraries(host_${name} PUBLIC Antipode::sdk fmt::fmt ${ARGN})
endfunction()

# From the bottom up.
foreach(layer system text process plugins artifacts data audit eval train experiment worker store
              report schedule slurm inspect kit cli)
  add_subdirectory(${layer})
endforeach()
