antipode_ship_plugin(Antipode::kernels)
