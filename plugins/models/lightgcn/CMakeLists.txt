antipode_ship_plugin(Antipode::encoder)
