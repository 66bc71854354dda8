antipode_add_layer(host_experiment host_artifacts host_process host_text)
# antipode-worker takes only the files that it needs, and so not the libraries that read data.
set_target_properties(host_worker PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(../data/dataset.cpp ../data/file_pattern.cpp ../data/presets.cpp
                            ../data/time_text.cpp TARGET_DIRECTORY host_data
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(antipode-worker program/main.cpp)
set_target_properties(antipode-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANTIPODE_BIN_DIR})
target_link_libraries(antipode-worker PRIVATE host_worker)
target_link_options(antipode-worker PRIVATE LINKER:--as-needed)
