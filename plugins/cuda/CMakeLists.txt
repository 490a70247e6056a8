include(${PROJECT_SOURCE_DIR}/cmake/CudaToolkit.cmake)
if(NOT PISYCL_HAS_CUDA)
  message(STATUS "Skipping pi_cuda: PISYCL_CUDA is off, or the CUDA Toolkit's cuda.h and "
                 "libdevice were not found (set CUDAToolkit_ROOT)")
  return()
endif()

pisycl_add_plugin(cuda SOURCES devices.cpp images.cpp libcuda.cpp memory.cpp modules.cpp streams.cpp
  LIBRARIES pi_gpu ${CMAKE_DL_LIBS})
target_include_directories(pi_cuda SYSTEM PRIVATE ${PISYCL_CUDA_INCLUDE_DIR})
