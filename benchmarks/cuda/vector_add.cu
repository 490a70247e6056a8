// examples/vector_add in plain CUDA, for the compile and start-up rows.
#include "stream.cuh"

#include <cstdio>
#include <vector>

using bench::check;

__global__ void add(float* sum, const float* a, const float* b, std::size_t n) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main() try {
  constexpr std::size_t n = 1024, bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), sum(n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i] = i;
    b[i] = 2 * i;
  }

  float* memory;
  check(cudaMalloc(&memory, 3 * bytes));
  check(cudaMemcpy(memory + n, a.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(memory + 2 * n, b.data(), bytes, cudaMemcpyHostToDevice));
  add<<<n / 256, 256>>>(memory, memory + n, memory + 2 * n, n);
  check(cudaMemcpy(sum.data(), memory, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(memory));

  for (std::size_t i = 0; i < n; ++i)
    if (sum[i] != 3 * i) throw std::runtime_error("wrong sum");
  std::printf("Added %zu numbers\n", n);
} catch (const std::exception& error) {
  std::fprintf(stderr, "vector_add: %s\n", error.what());
  return 1;
}
