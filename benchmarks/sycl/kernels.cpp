#include "../cases/implementation.hpp"
#include "queue.hpp"

namespace bench::kernels {
namespace {

sycl::nd_range<1> in_groups(std::size_t n) { return {n, group_size}; }

} // namespace

void triad(float* a, const float* b, const float* c, float scalar, std::size_t n) {
  queue().parallel_for(sycl::range{n}, [=](sycl::id<1> i) { a[i] = b[i] + scalar * c[i]; });
}

void map_bytes(std::uint8_t* out, const std::uint8_t* in, std::size_t n) {
  queue().parallel_for(sycl::range{n}, [=](sycl::id<1> i) { out[i] = 3 * in[i] + 1; });
}

void stencil(float* out, const float* in, std::size_t rows, std::size_t columns) {
  const std::size_t pitch = columns + 2;
  queue().parallel_for(sycl::range{rows, columns}, [=](sycl::id<2> cell) {
    const std::size_t at = (cell[0] + 1) * pitch + cell[1] + 1;
    out[cell[0] * columns + cell[1]] =
        0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - pitch] + in[at + pitch]);
  });
}

void dot(float* result, const float* a, const float* b, std::size_t n) {
  queue().parallel_for(sycl::range{n}, sycl::reduction(result, sycl::plus<float>(), from_scratch),
                       [=](sycl::id<1> i, auto& sum) { sum += a[i] * b[i]; });
}

void summarize(summary* result, const float* in, std::size_t n) {
  queue().parallel_for(sycl::range{n},
                       sycl::reduction(&result->sum, sycl::plus<float>(), from_scratch),
                       sycl::reduction(&result->min, sycl::minimum<float>(), from_scratch),
                       sycl::reduction(&result->max, sycl::maximum<float>(), from_scratch),
                       [=](sycl::id<1> i, auto& sum, auto& min, auto& max) {
                         sum += in[i];
                         min.combine(in[i]);
                         max.combine(in[i]);
                       });
}

void tree_reduce(int* sums, const int* in, std::size_t n) {
  queue().submit([&](sycl::handler& h) {
    sycl::local_accessor<int> partial{sycl::range<1>{group_size}, h};
    h.parallel_for(in_groups(n), [=](sycl::nd_item<1> item) {
      const int self = item.get_local_id(0);
      partial[self] = in[item.get_global_id(0)];
      for (int half = group_size / 2; half > 0; half /= 2) {
        sycl::group_barrier(item.get_group());
        if (self < half) partial[self] += partial[self + half];
      }
      if (self == 0) sums[item.get_group(0)] = partial[0];
    });
  });
}

void group_reduce(int* sums, const int* in, std::size_t n) {
  queue().parallel_for(in_groups(n), [=](sycl::nd_item<1> item) {
    const int sum =
        sycl::reduce_over_group(item.get_group(), in[item.get_global_id(0)], sycl::plus<int>());
    if (item.get_group().leader()) sums[item.get_group(0)] = sum;
  });
}

void group_scan(int* out, const int* in, std::size_t n) {
  queue().parallel_for(in_groups(n), [=](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<int>());
  });
}

void matrix_product(float* c, const float* a, const float* b, std::size_t n) {
  queue().submit([&](sycl::handler& h) {
    const sycl::range<2> shape{tile, tile};
    sycl::local_accessor<float, 2> a_tile{shape, h}, b_tile{shape, h};
    h.parallel_for(sycl::nd_range<2>{{n, n}, shape}, [=](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
      const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
      float sum = 0;
      for (std::size_t first = 0; first < n; first += tile) {
        a_tile[y][x] = a[row * n + first + x];
        b_tile[y][x] = b[(first + y) * n + column];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group());
      }
      c[row * n + column] = sum;
    });
  });
}

void nbody(force* forces, const body* bodies, std::size_t n) {
  queue().parallel_for(sycl::range{n}, [=](sycl::id<1> i) {
    const body self = bodies[i];
    force total{};
    for (std::size_t j = 0; j < n; ++j) {
      const body other = bodies[j];
      const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + softening);
      const float pull = other.mass * inverse * inverse * inverse;
      total = {total.x + pull * dx, total.y + pull * dy, total.z + pull * dz};
    }
    forces[i] = total;
  });
}

void math(float* out, const float* in, std::size_t n) {
  queue().parallel_for(sycl::range{n}, [=](sycl::id<1> i) {
    float sum = 0;
    for (int term = 0; term < math_terms; ++term) {
      const float x = in[i] + term;
      sum += sycl::exp(-x) + sycl::log(x) + sycl::sin(x);
    }
    out[i] = sum;
  });
}

void mandelbrot(int* out, float step, std::size_t n) {
  queue().parallel_for(sycl::range{n, n}, [=](sycl::id<2> point) {
    const int row = point[0], column = point[1];
    const float re = column * step - 2, im = row * step - 1.25f;
    int count = 0;
    for (float x = 0, y = 0; count < escape_limit && x * x + y * y <= 4; ++count) {
      const float next = x * x - y * y + re;
      y = 2 * x * y + im;
      x = next;
    }
    out[point[0] * n + point[1]] = count;
  });
}

} // namespace bench::kernels
