antipode_add_layer(host_data host_plugins Antipode::kernels)
