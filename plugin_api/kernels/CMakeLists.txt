pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(antipode_kernels STATIC ${sources})
add_library(Antipode::kernels ALIAS antipode_kernels)
set_target_properties(antipode_kernels PROPERTIES EXPORT_NAME kernels)
target_link_libraries(antipode_kernels PUBLIC Antipode::sdk PkgConfig::Highway)
target_include_directories(antipode_kernels PRIVATE ..)
# The kernels keep arrays of vectors, which targets with a run-time vector length cannot.
target_compile_definitions(antipode_kernels PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
antipode_simd_sources(cholesky.cpp filter_step.cpp loss_terms.cpp simd.cpp)
# Objects of their own, so that only those who call them link them.
set_source_files_properties(best_unseen.cpp graph_filter.cpp ideal_filter.cpp item_spectrum.cpp
                            tall_products.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
