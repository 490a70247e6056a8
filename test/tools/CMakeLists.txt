add_executable(sycl-ls-tests sycl_ls_test.cpp)
target_compile_options(sycl-ls-tests PRIVATE -O0)
target_link_libraries(sycl-ls-tests PRIVATE GTest::gmock_main pisycl_test_support)
add_dependencies(sycl-ls-tests sycl-ls)
pisycl_test_on_backends(sycl-ls-tests BACKENDS native_cpu)

add_library(broken_plugin MODULE broken_plugin.cpp)
target_link_libraries(broken_plugin PRIVATE pisycl_headers ${CMAKE_DL_LIBS})
set_target_properties(broken_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test
  BUILD_RPATH "$ORIGIN/..")

add_executable(conformance-tests conformance_test.cpp)
target_compile_options(conformance-tests PRIVATE -O0)
target_link_libraries(conformance-tests PRIVATE GTest::gmock_main pisycl_test_support)
add_dependencies(conformance-tests pi-conformance broken_plugin)
pisycl_test_on_backends(conformance-tests BACKENDS native_cpu)

pisycl_test_on_backends(pi-conformance ARGS @plugin)
