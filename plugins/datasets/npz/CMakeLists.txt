find_package(LibArchive REQUIRED)
antipode_ship_plugin(dataset_text LibArchive::LibArchive)
