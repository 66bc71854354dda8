antipode_add_tests(test_fixtures)
antipode_add_test_plugin(models uneven_gcn plugins/uneven_gcn.cpp)
target_link_libraries(uneven_gcn PRIVATE Antipode::encoder)
add_dependencies(models_test uneven_gcn antipode)
