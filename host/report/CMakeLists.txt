find_package(SQLiteCpp REQUIRED)
antipode_add_stage(host_store host_system Boost::headers nlohmann_json::nlohmann_json)
