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
if("${edited}${added}" STREQUAL "")
  set(state clean)
else()
  set(state dirty)
endif()
file(APPEND "${LIBRARY}" "\nantipode commit ${commit} ${state}\n")
