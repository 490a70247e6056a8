// pi_hip on NVIDIA's platform shares this.
#include "cuda/libcuda.hpp"

using namespace pi::cuda;

bool pi::gpu::driver::would_stage(const void* memory) {
  // The driver knows all memory but the pageable.
  CUmemorytype type{};
  return api.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address(memory)) ==
         CUDA_ERROR_INVALID_VALUE;
}
