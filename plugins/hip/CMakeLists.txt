option(PISYCL_HIP "Build the HIP backend if HIP's headers are found" ON)
find_path(PISYCL_HIP_INCLUDE_DIR hip/hip_runtime_api.h
  HINTS ${ROCM_PATH} ENV ROCM_PATH ENV HIP_PATH /opt/rocm PATH_SUFFIXES include)
if(NOT PISYCL_HIP OR NOT PISYCL_HIP_INCLUDE_DIR)
  message(STATUS "Skipping pi_hip: PISYCL_HIP is off, or HIP's headers were not found (set ROCM_PATH)")
  return()
endif()

function(add_hip_plugin name platform source)
  pisycl_add_plugin(${name} SOURCES devices.cpp libhip.cpp memory.cpp modules.cpp streams.cpp ${source}
    LIBRARIES pi_gpu ${CMAKE_DL_LIBS} ${ARGN})
  # Without the last, some functions are overloaded.
  set_property(TARGET pi_${name} PROPERTY COMPILE_DEFINITIONS PI_PLUGIN_BACKEND="hip"
    PI_PLUGIN_VERSION="${PROJECT_VERSION}" __HIP_PLATFORM_${platform}__ __HIP_DISABLE_CPP_FUNCTIONS__)
  target_include_directories(pi_${name} SYSTEM PRIVATE ${PISYCL_HIP_INCLUDE_DIR})
  # HIP deprecates its contexts, which are SYCL's native handles, and a release has no use for a result.
  target_compile_options(pi_${name} PRIVATE -Wno-deprecated-declarations -Wno-unused-value)
  if(NOT PISYCL_SANITIZE)
    target_link_options(pi_${name} PRIVATE LINKER:-z,defs)
  endif()
endfunction()

add_hip_plugin(hip AMD amd.cpp)

if(TARGET pi_cuda_shared)
  find_library(PISYCL_CUDART_STATIC cudart_static HINTS ${PISYCL_CUDA_INCLUDE_DIR}/.. PATH_SUFFIXES lib64 lib)
endif()
if(NOT TARGET pi_cuda_shared OR NOT PISYCL_CUDART_STATIC
   OR NOT EXISTS ${PISYCL_HIP_INCLUDE_DIR}/hip/nvidia_detail)
  message(STATUS "Skipping pi_hip for NVIDIA's platform: it needs pi_cuda, the CUDA Toolkit's "
                 "libcudart_static.a and HIP's nvidia_detail headers")
  return()
endif()
add_hip_plugin(hip_nvidia NVIDIA nvidia.cpp pi_gpu_replay pi_cuda_shared ${PISYCL_CUDART_STATIC})
# Outside the folder that the runtime searches, since it would list each GPU a second time.
set_target_properties(pi_hip_nvidia PROPERTIES
  OUTPUT_NAME pi_hip LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hip-nvidia)
# The CUDA runtime inside it is its own, and keeps handlers for the end of threads.
target_link_options(pi_hip_nvidia PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
