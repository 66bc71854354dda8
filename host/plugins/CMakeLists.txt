antipode_add_layer(host_system Antipode::kernels Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(host_plugins PRIVATE BOOST_DLL_USE_STD_FS)
