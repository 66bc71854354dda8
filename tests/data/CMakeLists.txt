find_package(LibArchive REQUIRED)
antipode_add_tests(host_audit LibArchive::LibArchive nlohmann_json::nlohmann_json)
add_dependencies(data_test antipode)
