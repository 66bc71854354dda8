find_package(TBB REQUIRED)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash)
antipode_add_stage(TBB::tbb PkgConfig::xxHash)
