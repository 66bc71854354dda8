find_package(SQLite3 3.35 REQUIRED)
find_package(SQLiteCpp REQUIRED)
antipode_add_layer(host_experiment host_artifacts SQLiteCpp SQLite::SQLite3)
antipode_embed(host_store migrations ${PROJECT_SOURCE_DIR}/db/migrations *.sql)
