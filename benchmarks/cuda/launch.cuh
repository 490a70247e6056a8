// Grids, thread indices and launches, as a plain CUDA program has them.
#pragma once

#include "../cases/implementation.hpp"
#include "stream.cuh"

#include <cub/block/block_reduce.cuh>

namespace bench {

using kernels::group_size;

/// Enough blocks to fill a large GPU; each strides over the array.
constexpr int reduction_blocks = 1024;

inline unsigned blocks(std::size_t n, unsigned size = group_size) { return (n + size - 1) / size; }

__device__ inline std::size_t global_x() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline std::size_t global_y() {
  return std::size_t{blockIdx.y} * blockDim.y + threadIdx.y;
}

/// The result is in thread 0.
template <class T>
__device__ T block_sum(T value) {
  using reducer = cub::BlockReduce<T, group_size>;
  __shared__ typename reducer::TempStorage storage;
  return reducer(storage).Sum(value);
}

/// One thread for each of `n` items.
template <class... Parameters, class... Arguments>
void launch(std::size_t n, void (*kernel)(Parameters...), Arguments... arguments) {
  kernel<<<blocks(n), group_size, 0, stream()>>>(arguments...);
}

/// One thread for each cell, in blocks of `shape`.
template <class... Parameters, class... Arguments>
void launch(std::size_t rows, std::size_t columns, dim3 shape, void (*kernel)(Parameters...),
            Arguments... arguments) {
  const dim3 grid(blocks(columns, shape.x), blocks(rows, shape.y));
  kernel<<<grid, shape, 0, stream()>>>(arguments...);
}

template <class Body>
__global__ void each_item(std::size_t n, Body body) {
  if (const std::size_t i = global_x(); i < n) body(i);
}

template <class Body>
__global__ void each_cell(std::size_t rows, std::size_t columns, Body body) {
  if (global_y() < rows && global_x() < columns) body(global_y() * columns + global_x());
}

/// Launches a kernel in which thread i calls `body(i)`.
template <class Body>
void for_each(std::size_t n, Body body) {
  launch(n, each_item<Body>, n, body);
}

/// The same on a grid of two dimensions. `body` gets the cell's linear index.
template <class Body>
void for_each(std::size_t rows, std::size_t columns, Body body) {
  launch(rows, columns, dim3(32, 8), each_cell<Body>, rows, columns, body);
}

} // namespace bench
