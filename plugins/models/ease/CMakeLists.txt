antipode_ship_plugin(Antipode::kernels)
antipode_simd_sources(tile_product.cpp)
