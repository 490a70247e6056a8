include(${PROJECT_SOURCE_DIR}/cmake/CudaToolkit.cmake)
if(NOT PISYCL_HAS_CUDA)
  message(STATUS "Skipping pi_cuda: PISYCL_CUDA is off, or the CUDA Toolkit's cuda.h and "
                 "libdevice were not found (set CUDAToolkit_ROOT)")
  return()
endif()

# pi_hip on NVIDIA's platform shares this part.
add_library(pi_cuda_shared OBJECT graphs.cpp images.cpp kernels.cpp libcuda.cpp pageable.cpp)
target_link_libraries(pi_cuda_shared PUBLIC pi_common ${CMAKE_DL_LIBS})
target_include_directories(pi_cuda_shared SYSTEM PUBLIC ${PISYCL_CUDA_INCLUDE_DIR})

pisycl_add_plugin(cuda SOURCES devices.cpp memory.cpp modules.cpp streams.cpp
  LIBRARIES pi_gpu pi_gpu_replay pi_cuda_shared)
