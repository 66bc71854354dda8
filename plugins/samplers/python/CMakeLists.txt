# The first python3 on the PATH that has NumPy and can be embedded.
function(antipode_python_fits result program)
  execute_process(COMMAND ${program} -c
    "import numpy, os, sysconfig as s; assert os.path.exists(s.get_path('include') + '/Python.h') and s.get_config_var('LDLIBRARY').endswith('.so')"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(Python3_EXECUTABLE python3 VALIDATOR antipode_python_fits)
if(Python3_EXECUTABLE)
  find_package(Python3 3.10 COMPONENTS Interpreter Development.Embed)
endif()
if(NOT Python3_FOUND)
  message(STATUS "No Python with headers and NumPy: the python sampler is left out")
  return()
endif()

antipode_ship_plugin(Python3::Python ${CMAKE_DL_LIBS})
set_target_properties(python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(python PRIVATE PYTHON_EXECUTABLE="${Python3_EXECUTABLE}")
antipode_embed(python bridge ${CMAKE_CURRENT_SOURCE_DIR} *.py)
