antipode_add_tests(host_experiment)
add_dependencies(experiment_test antipode)

foreach(name Learner Ranker Control Chooser Scripted)
  antipode_add_test_plugin(experiment declared_${name} plugins/declared.cpp)
  target_compile_definitions(declared_${name} PRIVATE DECLARED=${name})
  add_dependencies(experiment_test declared_${name})
endforeach()
