add_library(antipode_sdk INTERFACE)
add_library(Antipode::sdk ALIAS antipode_sdk)
target_include_directories(antipode_sdk INTERFACE include)
target_compile_features(antipode_sdk INTERFACE cxx_std_20)
target_link_libraries(antipode_sdk INTERFACE Eigen3::Eigen)

include(cmake/AntipodePlugin.cmake)

add_library(antipode_kernels STATIC
  kernels/clusters.cpp kernels/instruction_set.cpp kernels/slab_matrix.cpp kernels/sorted_graph.cpp
  kernels/simd.cpp)
add_library(Antipode::kernels ALIAS antipode_kernels)
target_link_libraries(antipode_kernels PUBLIC Antipode::sdk PkgConfig::Highway)
target_include_directories(antipode_kernels PRIVATE .)
# The kernels keep arrays of vectors, which targets with a run-time vector length cannot.
target_compile_definitions(antipode_kernels PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
antipode_simd_sources(kernels/simd.cpp)
