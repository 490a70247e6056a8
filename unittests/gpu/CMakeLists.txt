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

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(PISYCL_OCML AND EXISTS ${LLVM_TOOLS_BINARY_DIR}/llvm-objdump)
  pisycl_unit_test(amdgpu_isa_test SOURCES amdgpu_isa_test.cpp LIBRARIES pisycl_jit_objects pisycl_test_support)
  target_compile_definitions(amdgpu_isa_test PRIVATE PISYCL_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
else()
  message(STATUS "Skipping amdgpu_isa_test: it needs ROCm's ocml.bc and LLVM's tools")
endif()
