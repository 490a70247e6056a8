# What is particular to GPUs. These are too large, or mean nothing, on the CPU.
pisycl_program_test(cuda-tests SOURCES device_test.cpp BACKENDS cuda hip hip-nvidia)

if(TARGET pi_cuda)
  add_executable(cuda-plugin-tests plugin_test.cpp)
  target_compile_options(cuda-plugin-tests PRIVATE -O0)
  target_link_libraries(cuda-plugin-tests PRIVATE pisycl_headers pisycl_test_support GTest::gmock_main)
  pisycl_test_on_backends(cuda-plugin-tests BACKENDS cuda hip-nvidia)

  pisycl_program_test(interop-tests SOURCES interop_test.cpp BACKENDS native_cpu cuda)
  target_include_directories(interop-tests SYSTEM PRIVATE ${PISYCL_CUDA_INCLUDE_DIR})
endif()
if(TARGET cublas_product)
  pisycl_test_on_backends(cublas_product BACKENDS cuda)
endif()
