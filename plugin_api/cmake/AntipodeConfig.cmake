# find_package(Antipode) gives antipode_add_plugin, Antipode::sdk and, where Highway is installed,
# Antipode::kernels and Antipode::encoder.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 3.4 NO_MODULE)
include("${CMAKE_CURRENT_LIST_DIR}/AntipodeSdk.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AntipodePlugin.cmake")

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(Highway QUIET IMPORTED_TARGET libhwy)
  if(Highway_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/AntipodeKernels.cmake")
  endif()
endif()
