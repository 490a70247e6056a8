#include "../cases/implementation.hpp"
#include "stream.cuh"

#include <cstdio>
#include <memory>

namespace bench::features {
namespace {

using kernels::group_size;

__device__ float dot(point a, point b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

__global__ void math_kernel(point* out, const point* a, const point* b) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const point p = a[i], q = b[i];
  const float inverse = 1 / sqrtf(dot(p, p)), length = sqrtf(dot(q, q)), product = dot(p, q);
  const auto part = [&](float x) { return x * inverse * length + sqrtf(fabsf(x)) * product; };
  out[i] = {part(p.x), part(p.y), part(p.z), part(p.w)};
}

__global__ void sample_kernel(float* out, cudaTextureObject_t texture, std::size_t n) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x,
                 y = blockIdx.y * blockDim.y + threadIdx.y;
  const float4 color = tex2D<float4>(texture, x * 0.75f + 0.5f, y * 0.75f + 0.5f);
  out[y * n + x] = color.x + color.y + color.z + color.w;
}

__global__ void print_kernel(const int* in) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  printf("item %u has %d\n", i, in[i]);
}

} // namespace

void hierarchical_reduce(int* sums, const int* in, std::size_t n) {
  kernels::tree_reduce(sums, in, n);
}

void vector_math(point* out, const point* a, const point* b, std::size_t n) {
  math_kernel<<<n / group_size, group_size, 0, stream()>>>(out, a, b);
}

std::function<void()> image_sampler(float* out, const std::uint32_t* host_texels, std::size_t n) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  cudaArray_t& array = resource.res.array.array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  check(cudaMallocArray(&array, &format, n, n));
  check(cudaMemcpy2DToArray(array, 0, 0, host_texels, 4 * n, 4 * n, n, cudaMemcpyHostToDevice));
  const cudaTextureDesc sampler{{cudaAddressModeClamp, cudaAddressModeClamp},
                                cudaFilterModeLinear,
                                cudaReadModeNormalizedFloat};
  cudaTextureObject_t texture;
  check(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
  const std::shared_ptr<cudaArray> owner(array, [texture](cudaArray_t owned) {
    cudaDestroyTextureObject(texture);
    cudaFreeArray(owned);
  });
  return [out, n, texture, owner] {
    sample_kernel<<<dim3(n / 32, n / 8), dim3(32, 8), 0, stream()>>>(out, texture, n);
  };
}

void print_lines(const int* in, std::size_t n) {
  print_kernel<<<n / group_size, group_size, 0, stream()>>>(in);
}

void increment_by_bundle(int* counter) { commands::increment(counter); }

} // namespace bench::features
