find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
antipode_add_layer(host_experiment SQLiteCpp SQLite::SQLite3 nlohmann_json::nlohmann_json)
antipode_embed(host_store migrations ${PROJECT_SOURCE_DIR}/db/migrations *.sql)
