antipode_add_layer(host_experiment host_process host_text)
antipode_embed(host_kit templates ${PROJECT_SOURCE_DIR}/plugin_api/templates *)
