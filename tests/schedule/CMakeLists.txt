antipode_add_tests(host_schedule test_fixtures)
add_dependencies(schedule_test antipode)
foreach(name wayward_sampler diverging_model crashing_dataset listed_model vast_model)
  antipode_add_test_plugin(faulty ${name} plugins/${name}.cpp)
  add_dependencies(schedule_test ${name})
endforeach()
antipode_add_test_plugin(promising promising_sampler plugins/wayward_sampler.cpp NUMERICS 7)

antipode_add_test_plugin(timed timed_sampler plugins/timed_sampler.cpp)

# It finds a library of its own from where it lies.
antipode_add_test_plugin(linked linked_sampler plugins/wayward_sampler.cpp)
add_library(beside_plugin SHARED plugins/beside_plugin.c)
set_target_properties(beside_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/test-plugins/linked/lib)
target_link_libraries(linked_sampler PRIVATE -Wl,--no-as-needed beside_plugin)
set_target_properties(linked_sampler PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/lib)

add_library(no_locks MODULE plugins/no_locks.c)
set_target_properties(no_locks PROPERTIES C_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/test-plugins/preload)
add_dependencies(schedule_test promising_sampler timed_sampler linked_sampler no_locks)
