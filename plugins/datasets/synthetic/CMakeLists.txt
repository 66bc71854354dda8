antipode_ship_plugin(fmt::fmt)
