antipode_add_stage(host_data host_plugins Antipode::kernels)
