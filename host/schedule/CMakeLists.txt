antipode_add_stage(host_store host_experiment host_train Antipode::kernels)
target_compile_definitions(host_schedule PRIVATE ANTIPODE_VERSION="${PROJECT_VERSION}")
