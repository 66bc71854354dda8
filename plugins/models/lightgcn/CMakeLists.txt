antipode_ship_plugin(gcn)
