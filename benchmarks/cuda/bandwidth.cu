#include "../cases/bandwidth.hpp"
#include "launch.cuh"

#include <limits>

namespace bench::bandwidth {
namespace {

template <class T>
__global__ void map_kernel(T* out, const T* in, std::size_t n) {
  if (const std::size_t i = global_x(); i < n) out[i] = 3 * in[i] + 1;
}

template <class T>
__global__ void fill_kernel(T* out, T value, std::size_t n) {
  if (const std::size_t i = global_x(); i < n) out[i] = value;
}

template <class T>
struct merge {
  __device__ T operator()(T a, T b) const { return a + b; }
  __device__ summary<T> operator()(summary<T> a, summary<T> b) const {
    return {T(a.sum + b.sum), T(min(a.min, b.min)), T(max(a.max, b.max))};
  }
  __device__ summary<T> operator()(summary<T> a, T b) const {
    return (*this)(a, summary<T>{b, b, b});
  }
};

/// Leaves one result for each block.
template <class T, class Result, class Input>
__global__ void reduce_kernel(Result* out, const Input* in, std::size_t n, Result own) {
  using reducer = cub::BlockReduce<Result, group_size>;
  __shared__ typename reducer::TempStorage storage;
  for (std::size_t i = global_x(); i < n; i += gridDim.x * group_size) own = merge<T>()(own, in[i]);
  own = reducer(storage).Reduce(own, merge<T>());
  if (threadIdx.x == 0) out[blockIdx.x] = own;
}

template <class T, class Result>
void reduce(Result* result, const T* in, std::size_t n, Result identity) {
  static auto* const partial =
      static_cast<Result*>(device::allocate(reduction_blocks * sizeof(Result)));
  launch(reduction_blocks * group_size, reduce_kernel<T, Result, T>, partial, in, n, identity);
  launch(group_size, reduce_kernel<T, Result, Result>, result, partial, reduction_blocks, identity);
}

using word = std::uint32_t;
constexpr int words_an_access = sizeof(uint4) / sizeof(word);
/// Several loads are in flight, and a block's sum costs little beside them.
constexpr int reads_a_thread = 8;

__global__ void read_kernel(word* total, const uint4* __restrict__ in) {
  const uint4* own = in + std::size_t{blockIdx.x} * group_size * reads_a_thread + threadIdx.x;
  uint4 loaded[reads_a_thread];
#pragma unroll
  for (int i = 0; i < reads_a_thread; ++i) loaded[i] = own[i * group_size];
  word sum = 0;
#pragma unroll
  for (const uint4& words : loaded) sum += words.x + words.y + words.z + words.w;
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void write_kernel(uint4* out, word value) {
  out[global_x()] = make_uint4(value, value, value, value);
}

__global__ void copy_kernel(uint4* __restrict__ out, const uint4* __restrict__ in) {
  out[global_x()] = in[global_x()];
}

void peak_read(word* total, const word* in, std::size_t n) {
  launch(n / words_an_access / reads_a_thread, read_kernel, total,
         reinterpret_cast<const uint4*>(in));
}

void peak_write(word* out, word value, std::size_t n) {
  launch(n / words_an_access, write_kernel, reinterpret_cast<uint4*>(out), value);
}

void peak_copy(word* out, const word* in, std::size_t n) {
  launch(n / words_an_access, copy_kernel, reinterpret_cast<uint4*>(out),
         reinterpret_cast<const uint4*>(in));
}

} // namespace

template <class T>
void on<T>::map(T* out, const T* in, std::size_t n) {
  launch(n, map_kernel<T>, out, in, n);
}

template <class T>
void on<T>::fill(T* out, T value, std::size_t n) {
  if constexpr (sizeof(T) == 1)
    device::set(out, value, n);
  else
    launch(n, fill_kernel<T>, out, value, n);
}

template <class T>
void on<T>::sum(T* result, const T* in, std::size_t n) {
  reduce(result, in, n, T{0});
}

template <class T>
void on<T>::summarize(summary<T>* result, const T* in, std::size_t n) {
  using limits = std::numeric_limits<T>;
  reduce(result, in, n, summary<T>{0, limits::max(), limits::lowest()});
}

template struct on<std::uint8_t>;
template struct on<std::uint16_t>;
template struct on<float>;
template struct on<double>;

std::optional<peak_kernels> hand_tuned() { return peak_kernels{peak_read, peak_write, peak_copy}; }

} // namespace bench::bandwidth
