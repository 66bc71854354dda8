# The installed tree. Nothing in it holds an absolute path, so it can be moved.
install(TARGETS antipode antipode-worker DESTINATION lib/antipode)
file(CREATE_LINK ../lib/antipode/antipode ${PROJECT_BINARY_DIR}/launcher SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/launcher DESTINATION bin RENAME antipode)
install(DIRECTORY plugin_api/include/ DESTINATION include)
install(DIRECTORY experiments db/queries DESTINATION share/antipode
        PATTERN "*.db*" EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/antipode)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/antipode)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME antipode)

# The CMake package, for the build tree too.
include(CMakePackageConfigHelpers)
set(package_dir ${PROJECT_BINARY_DIR}/cmake/Antipode)
write_basic_package_version_file(${package_dir}/AntipodeConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${package_dir}/AntipodeConfigVersion.cmake DESTINATION lib/cmake/Antipode)
foreach(file AntipodeConfig.cmake AntipodePlugin.cmake AntipodeCommit.cmake exports.map)
  configure_file(plugin_api/cmake/${file} ${package_dir}/${file} COPYONLY)
  install(FILES plugin_api/cmake/${file} DESTINATION lib/cmake/Antipode)
endforeach()
install(TARGETS antipode_sdk EXPORT AntipodeSdk)
install(TARGETS antipode_kernels antipode_encoder EXPORT AntipodeKernels DESTINATION lib/antipode)
foreach(part AntipodeSdk AntipodeKernels)
  export(EXPORT ${part} NAMESPACE Antipode:: FILE ${package_dir}/${part}.cmake)
  install(EXPORT ${part} NAMESPACE Antipode:: DESTINATION lib/cmake/Antipode)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME antipode)
set(CPACK_PACKAGE_CONTACT "The Antipode authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Research platform for negative sampling in recommenders")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs experiment matrices of sampler, model and data set plugins into SQLite.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Writing a plugin is what it is for, so the tools for that come with it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, cmake, make, g++, libeigen3-dev, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhwy-dev, pkg-config, sqlite3")
include(CPack)
