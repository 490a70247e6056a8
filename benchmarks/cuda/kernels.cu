#include "launch.cuh"

#include <cub/block/block_scan.cuh>

namespace bench::kernels {
namespace {

__global__ void triad_kernel(float* a, const float* b, const float* c, float scalar,
                             std::size_t n) {
  if (const std::size_t i = global_x(); i < n) a[i] = b[i] + scalar * c[i];
}

__global__ void map_kernel(std::uint8_t* out, const std::uint8_t* in, std::size_t n) {
  if (const std::size_t i = global_x(); i < n) out[i] = 3 * in[i] + 1;
}

__global__ void stencil_kernel(float* out, const float* in, std::size_t rows, std::size_t columns) {
  const std::size_t row = global_y(), column = global_x(), pitch = columns + 2;
  if (row >= rows || column >= columns) return;
  const std::size_t at = (row + 1) * pitch + column + 1;
  out[row * columns + column] =
      0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - pitch] + in[at + pitch]);
}

__global__ void dot_kernel(float* result, const float* a, const float* b, std::size_t n) {
  float sum = 0;
  for (std::size_t i = global_x(); i < n; i += reduction_blocks * group_size) sum += a[i] * b[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

struct merge {
  __device__ summary operator()(summary a, summary b) const {
    return {a.sum + b.sum, fminf(a.min, b.min), fmaxf(a.max, b.max)};
  }
  __device__ summary operator()(summary a, float b) const { return (*this)(a, {b, b, b}); }
};

/// Leaves one summary for each block.
template <class T>
__global__ void summary_kernel(summary* out, const T* in, std::size_t n) {
  using reducer = cub::BlockReduce<summary, group_size>;
  __shared__ typename reducer::TempStorage storage;
  summary own{0, INFINITY, -INFINITY};
  for (std::size_t i = global_x(); i < n; i += gridDim.x * group_size) own = merge()(own, in[i]);
  own = reducer(storage).Reduce(own, merge());
  if (threadIdx.x == 0) out[blockIdx.x] = own;
}

__global__ void tree_kernel(int* sums, const int* in) {
  __shared__ int partial[group_size];
  const int self = threadIdx.x;
  partial[self] = in[global_x()];
  for (int half = group_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (self < half) partial[self] += partial[self + half];
  }
  if (self == 0) sums[blockIdx.x] = partial[0];
}

__global__ void reduce_kernel(int* sums, const int* in) {
  const int sum = block_sum(in[global_x()]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void scan_kernel(int* out, const int* in) {
  using scanner = cub::BlockScan<int, group_size>;
  __shared__ scanner::TempStorage storage;
  int sum;
  scanner(storage).InclusiveSum(in[global_x()], sum);
  out[global_x()] = sum;
}

__global__ void matrix_kernel(float* c, const float* a, const float* b, std::size_t n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const std::size_t row = global_y(), column = global_x(), y = threadIdx.y, x = threadIdx.x;
  float sum = 0;
  for (std::size_t first = 0; first < n; first += tile) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void nbody_kernel(force* forces, const body* bodies, std::size_t n) {
  const std::size_t i = global_x();
  if (i >= n) return;
  const body self = bodies[i];
  force total{};
  for (std::size_t j = 0; j < n; ++j) {
    const body other = bodies[j];
    const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
    const float pull = other.mass * inverse * inverse * inverse;
    total = {total.x + pull * dx, total.y + pull * dy, total.z + pull * dz};
  }
  forces[i] = total;
}

__global__ void math_kernel(float* out, const float* in, std::size_t n) {
  const std::size_t i = global_x();
  if (i >= n) return;
  float sum = 0;
  for (int term = 0; term < math_terms; ++term) {
    const float x = in[i] + term;
    sum += expf(-x) + logf(x) + sinf(x);
  }
  out[i] = sum;
}

__global__ void mandelbrot_kernel(int* out, float step, std::size_t n) {
  if (global_x() >= n || global_y() >= n) return;
  const int row = global_y(), column = global_x();
  const float re = column * step - 2, im = row * step - 1.25f;
  int count = 0;
  for (float x = 0, y = 0; count < escape_limit && x * x + y * y <= 4; ++count) {
    const float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  out[global_y() * n + global_x()] = count;
}

} // namespace

void triad(float* a, const float* b, const float* c, float scalar, std::size_t n) {
  launch(n, triad_kernel, a, b, c, scalar, n);
}

void map_bytes(std::uint8_t* out, const std::uint8_t* in, std::size_t n) {
  launch(n, map_kernel, out, in, n);
}

void stencil(float* out, const float* in, std::size_t rows, std::size_t columns) {
  launch(rows, columns, dim3(32, 8), stencil_kernel, out, in, rows, columns);
}

void dot(float* result, const float* a, const float* b, std::size_t n) {
  device::set(result, 0, sizeof(float));
  launch(reduction_blocks * group_size, dot_kernel, result, a, b, n);
}

void summarize(summary* result, const float* in, std::size_t n) {
  static auto* const partial =
      static_cast<summary*>(device::allocate(reduction_blocks * sizeof(summary)));
  launch(reduction_blocks * group_size, summary_kernel<float>, partial, in, n);
  launch(group_size, summary_kernel<summary>, result, partial, reduction_blocks);
}

void tree_reduce(int* sums, const int* in, std::size_t n) { launch(n, tree_kernel, sums, in); }
void group_reduce(int* sums, const int* in, std::size_t n) { launch(n, reduce_kernel, sums, in); }
void group_scan(int* out, const int* in, std::size_t n) { launch(n, scan_kernel, out, in); }

void matrix_product(float* c, const float* a, const float* b, std::size_t n) {
  launch(n, n, dim3(tile, tile), matrix_kernel, c, a, b, n);
}

void nbody(force* forces, const body* bodies, std::size_t n) {
  launch(n, nbody_kernel, forces, bodies, n);
}

void math(float* out, const float* in, std::size_t n) { launch(n, math_kernel, out, in, n); }

void mandelbrot(int* out, float step, std::size_t n) {
  launch(n, n, dim3(32, 8), mandelbrot_kernel, out, step, n);
}

} // namespace bench::kernels
