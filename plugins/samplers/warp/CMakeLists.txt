antipode_ship_plugin()
