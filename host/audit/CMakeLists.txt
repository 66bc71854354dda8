antipode_add_stage(host_data host_report Boost::headers nlohmann_json::nlohmann_json)
