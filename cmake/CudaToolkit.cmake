# Finds the two files that the build takes from the CUDA Toolkit, and sets PISYCL_HAS_CUDA.
option(PISYCL_CUDA "Build the CUDA backend if the CUDA Toolkit is found" ON)

set(_roots ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH ENV CUDA_HOME
  /usr/local/cuda /opt/cuda /usr/lib/nvidia-cuda-toolkit)
find_path(PISYCL_CUDA_INCLUDE_DIR cuda.h HINTS ${_roots} PATH_SUFFIXES include)
find_file(PISYCL_LIBDEVICE libdevice.10.bc HINTS ${_roots} PATH_SUFFIXES nvvm/libdevice libdevice)
# Only tests use it.
find_program(PISYCL_PTXAS ptxas HINTS ${_roots} PATH_SUFFIXES bin)

set(PISYCL_HAS_CUDA OFF)
if(PISYCL_CUDA AND PISYCL_CUDA_INCLUDE_DIR AND PISYCL_LIBDEVICE)
  set(PISYCL_HAS_CUDA ON)
endif()
