pisycl_unit_test(gpu_plan_test
  SOURCES grid_test.cpp transfer_plan_test.cpp
  LIBRARIES pi_common)

include(${PROJECT_SOURCE_DIR}/cmake/CudaToolkit.cmake)
if(PISYCL_HAS_CUDA AND PISYCL_PTXAS)
  pisycl_unit_test(ptx_test SOURCES ptx_test.cpp LIBRARIES pisycl_jit_objects pisycl_test_support)
  target_compile_definitions(ptx_test PRIVATE PISYCL_PTXAS="${PISYCL_PTXAS}")
else()
  message(STATUS "Skipping ptx_test: it needs the CUDA Toolkit's libdevice and ptxas")
endif()
