find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
antipode_add_stage(host_experiment SQLiteCpp SQLite::SQLite3 nlohmann_json::nlohmann_json)

# The migrations are compiled in, as raw string literals in the order of their numbers.
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/db/migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
set(literals "")
foreach(migration IN LISTS migrations)
  file(READ ${migration} sql)
  string(APPEND literals "R\"sql(${sql})sql\",\n")
endforeach()
file(CONFIGURE OUTPUT migrations.inc CONTENT "@literals@" @ONLY)
target_include_directories(host_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
