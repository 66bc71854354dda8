antipode_add_layer(host_schedule host_experiment host_train host_report)
antipode_embed(host_kit templates ${PROJECT_SOURCE_DIR}/plugin_api/templates *)
