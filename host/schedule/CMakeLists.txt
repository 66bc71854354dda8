antipode_add_layer(host_store host_worker)
target_compile_definitions(host_schedule PRIVATE ANTIPODE_VERSION="${PROJECT_VERSION}")
