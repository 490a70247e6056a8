// What an implementation under test supplies. The SYCL and the CUDA versions differ only in these
// functions; sizes, inputs, timing and checks are shared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

/// The device, and one in-order queue on it.
namespace bench::device {

std::string name();
bool is_gpu();

void* allocate(std::size_t bytes);
void free(void* memory);
void* allocate_pinned(std::size_t bytes);
void free_pinned(void* memory);

/// Copies in either direction, and waits.
void copy(void* to, const void* from, std::size_t bytes);
void set(void* memory, int byte, std::size_t bytes);
void wait();

} // namespace bench::device

/// Tiny commands. Each function returns when its commands are done.
namespace bench::commands {

constexpr std::size_t chain_items = 256;

void increment(int* counter);
void increment_in_host_task(int* host_counter);

/// `length` dependent kernels, each adding one to `chain_items` counters.
void chain_in_order(int* counters, int length);
void chain_events(int* counters, int length);
void chain_buffers(int* host_counters, int length);

} // namespace bench::commands

/// Each function submits one kernel on device memory, and does not wait.
namespace bench::kernels {

constexpr int group_size = 256;
constexpr int tile = 16;
constexpr int math_terms = 4;
constexpr int escape_limit = 256;
constexpr float softening = 0.01f;

struct summary {
  float sum, min, max;
};
struct alignas(16) body {
  float x, y, z, mass;
};
struct force {
  float x, y, z;
};

void triad(float* a, const float* b, const float* c, float scalar, std::size_t n);
/// out = 3 * in + 1.
void map_bytes(std::uint8_t* out, const std::uint8_t* in, std::size_t n);
/// Five points over rows x columns cells. `in` has one more cell on every side.
void stencil(float* out, const float* in, std::size_t rows, std::size_t columns);

void dot(float* result, const float* a, const float* b, std::size_t n);
void summarize(summary* result, const float* in, std::size_t n);

/// These work on each run of `group_size` items, of which `n` is a multiple.
void tree_reduce(int* sums, const int* in, std::size_t n);
void group_reduce(int* sums, const int* in, std::size_t n);
void group_scan(int* out, const int* in, std::size_t n);

/// c = a * b for n x n matrices; `n` is a multiple of `tile`.
void matrix_product(float* c, const float* a, const float* b, std::size_t n);
void nbody(force* forces, const body* bodies, std::size_t n);
/// The sum of exp(-x) + log(x) + sin(x) over x = in, in + 1, ..., `math_terms` in all.
void math(float* out, const float* in, std::size_t n);
/// Escape times of n x n points from -2 - 1.25i, `step` apart.
void mandelbrot(int* out, float step, std::size_t n);

} // namespace bench::kernels

/// The less common parts of SYCL, and what a CUDA program would do in their place.
namespace bench::features {

struct alignas(16) point {
  float x, y, z, w;
};

/// As kernels::tree_reduce, in a hierarchical kernel.
void hierarchical_reduce(int* sums, const int* in, std::size_t n);
/// out = normalize(a) * length(b) + sqrt(fabs(a)) * dot(a, b), on vectors of four.
void vector_math(point* out, const point* a, const point* b, std::size_t n);
/// Makes an image of n x n texels with four normalized bytes each. Each call of the result submits
/// a kernel that sums the channels, filtered linearly, at 0.75 * (column, row) + 0.5.
std::function<void()> image_sampler(float* out, const std::uint32_t* host_texels, std::size_t n);
/// Work-item i prints the line "item <i> has <in[i]>" to standard output.
void print_lines(const int* in, std::size_t n);
/// Gets a kernel bundle, adds a specialization constant of 1 through it, and waits.
void increment_by_bundle(int* counter);

} // namespace bench::features
