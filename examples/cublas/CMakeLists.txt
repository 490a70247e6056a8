include(${PROJECT_SOURCE_DIR}/cmake/CudaToolkit.cmake)
if(PISYCL_HAS_CUDA)
  set(folders ${PISYCL_CUDA_INCLUDE_DIR}/../lib64 ${PISYCL_CUDA_INCLUDE_DIR}/../lib)
  find_library(PISYCL_CUBLAS cublas HINTS ${folders})
  find_library(PISYCL_CUDART cudart HINTS ${folders})
endif()
if(NOT PISYCL_CUBLAS OR NOT PISYCL_CUDART)
  message(STATUS "Skipping the cublas example: it needs the CUDA Toolkit's cuBLAS")
  return()
endif()

pisycl_add_program(cublas_product SOURCES cublas_product.cpp
  LIBRARIES ${PISYCL_CUBLAS} ${PISYCL_CUDART})
target_include_directories(cublas_product SYSTEM PRIVATE ${PISYCL_CUDA_INCLUDE_DIR})
