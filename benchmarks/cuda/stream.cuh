#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

namespace bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// The one stream that all work goes to.
inline cudaStream_t stream() {
  static const cudaStream_t instance = [] {
    cudaStream_t created;
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
    return created;
  }();
  return instance;
}

} // namespace bench
