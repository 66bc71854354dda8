find_library(CSV_LIBRARY csv REQUIRED)
antipode_ship_plugin(dataset_text ${CSV_LIBRARY})
