find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)
antipode_add_layer(host_plugins CURL::libcurl OpenSSL::Crypto LibArchive::LibArchive ZLIB::ZLIB
                   tomlplusplus::tomlplusplus)
antipode_embed(host_data preset_texts ${PROJECT_SOURCE_DIR}/experiments/presets *.toml)
