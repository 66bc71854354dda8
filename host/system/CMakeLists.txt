find_package(TBB REQUIRED)
find_package(cereal REQUIRED)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash)
antipode_add_layer(TBB::tbb PkgConfig::xxHash Boost::headers nlohmann_json::nlohmann_json cereal::cereal)
