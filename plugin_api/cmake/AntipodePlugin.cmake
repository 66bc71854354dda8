# antipode_add_plugin(NAME SOURCE... [NUMERICS VERSION] [CODE FOLDER...]) builds NAME.so, with the
# one exported symbol. VERSION promises that builds which share it compute the same numbers. The
# library records its git commit, and whether the folders (by default the calling one) had changes.
function(antipode_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" NUMERICS CODE)
  set(sources ${given_UNPARSED_ARGUMENTS})
  add_library(${name} MODULE ${sources})
  if(DEFINED given_NUMERICS)
    target_compile_definitions(${name} PRIVATE "ANTIPODE_NUMERICS=\"${given_NUMERICS}\"")
  endif()
  if(NOT given_CODE)
    set(given_CODE .)
  endif()
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} "-DLIBRARY=$<TARGET_FILE:${name}>" "-DSOURCES=${sources}"
            "-DCODE=${given_CODE}" -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/AntipodeCommit.cmake)
  target_link_libraries(${name} PRIVATE Antipode::sdk)
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  # Hidden visibility alone still exports the standard library's templates.
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map" "LINKER:-z,defs")
endfunction()

# Marks sources that Highway compiles once for each instruction set.
function(antipode_simd_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)
endfunction()
