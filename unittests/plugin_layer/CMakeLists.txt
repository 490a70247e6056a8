# It stays out of build/lib, where the runtime would find it.
add_library(pi_mock SHARED mock/mock_plugin.cpp)
target_compile_options(pi_mock PRIVATE -O0)
target_include_directories(pi_mock INTERFACE mock)
target_link_libraries(pi_mock PRIVATE pi_common PUBLIC pisycl_headers)
set_target_properties(pi_mock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test)

pisycl_unit_test(plugin-layer-tests
  SOURCES loading_test.cpp settings_test.cpp trace_test.cpp validation_test.cpp
  LIBRARIES pisycl_objects pi_mock pisycl_test_support)
add_dependencies(plugin-layer-tests pi_native_cpu)
