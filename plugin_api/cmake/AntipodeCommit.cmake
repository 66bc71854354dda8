# Appends a line with the git commit of SOURCES to LIBRARY, if git tracks them. The loader ignores
# that line, and so does the library's digest: a new commit alone makes no new plugin.
execute_process(COMMAND git ls-files -- ${SOURCES} OUTPUT_VARIABLE tracked ERROR_QUIET)
execute_process(COMMAND git rev-parse --verify HEAD RESULT_VARIABLE failed OUTPUT_VARIABLE commit
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(failed OR tracked STREQUAL "")
  return()
endif()

set(status git --no-optional-locks status --porcelain)
execute_process(COMMAND ${status} --untracked-files=no -- ${CODE} ":!*.toml" ":!*.md"
                OUTPUT_VARIABLE edited ERROR_QUIET)
execute_process(COMMAND ${status} --untracked-files=all -- ${SOURCES} OUTPUT_VARIABLE added
                ERROR_QUIET)

# An outside plugin may include a header from anywhere in its repository, or from a submodule.
execute_process(COMMAND git rev-parse --show-toplevel OUTPUT_VARIABLE repository
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.." antipode)
if(NOT repository STREQUAL antipode)
  set(patterns ":(top)*CMakeLists.txt")
  foreach(ending c cc cpp cxx c++ cppm ixx cu s h hh hpp hxx h++ cuh inc inl ipp tpp tcc def in cmake)
    list(APPEND patterns ":(top,icase)*.${ending}")
  endforeach()
  execute_process(COMMAND ${status} --untracked-files=no -- ${patterns} OUTPUT_VARIABLE elsewhere
                  ERROR_QUIET)
  execute_process(COMMAND ${status}=v2 --untracked-files=no OUTPUT_VARIABLE changes ERROR_QUIET)
  string(REGEX MATCH "\n[12] .. S" submodule "\n${changes}")
  string(APPEND edited "${elsewhere}${submodule}")
endif()

if("${edited}${added}" STREQUAL "")
  set(state clean)
else()
  set(state dirty)
endif()
file(APPEND "${LIBRARY}" "\nantipode commit ${commit} ${state}\n")
