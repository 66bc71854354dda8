# No plugin: what lightgcn and ego_gcn share.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gcn STATIC ${sources})
target_include_directories(gcn PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(gcn PUBLIC Antipode::kernels)
antipode_simd_sources(slab_kernels.cpp loss_head.cpp)
