add_library(cpu_test_kernels MODULE cpu_kernels.c)
target_link_libraries(cpu_test_kernels PRIVATE pisycl_headers)
set_target_properties(cpu_test_kernels PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test)

# What the CPU plugin promises beyond the contract that pi-conformance checks.
add_executable(pi-plugin-tests cpu_plugin_test.cpp)
target_compile_options(pi-plugin-tests PRIVATE -O0)
target_link_libraries(pi-plugin-tests PRIVATE pisycl_objects GTest::gmock_main pisycl_test_support)
add_dependencies(pi-plugin-tests pisycl_plugins cpu_test_kernels)
pisycl_test_on_backends(pi-plugin-tests BACKENDS native_cpu)
