antipode_ship_plugin(Antipode::encoder)
antipode_simd_sources(ego_gcn.cpp)
