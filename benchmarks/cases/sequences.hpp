// What an implementation supplies for the cases that run sequences of different kernels.
//
// Every product in these kernels is exact, so contraction changes no result and the host can repeat
// the arithmetic bit for bit.
#pragma once

#include <cstddef>
#include <functional>

namespace bench {

/// Gets an operation to call any number of times. A function that takes one keeps its arrays in
/// buffers meanwhile, and writes them back afterwards. CUDA works on the arrays themselves.
template <class... Arguments>
using user_of = std::function<void(const std::function<void(Arguments...)>&)>;

} // namespace bench

/// Chains of element-wise kernels, one kernel a step. Each chain ends with a wait, so that only its
/// own kernels can be fused.
namespace bench::fusion {

/// Six kernels: unscale, add the weight's penalty to and clip the gradient; update the velocity and
/// the weight; clear the gradient.
void optimizer_step(float* weight, float* velocity, float* gradient, std::size_t n);

/// Six kernels: out = max((a + b) * (a - b) + c / 2, 0), through the temporaries `t` and `u`.
void expression(float* out, const float* a, const float* b, const float* c, float* t, float* u,
                std::size_t n);

struct frame {
  float *image, *overlay, *carry, *trail;
  std::size_t rows, columns;
};

/// Five kernels over a 2D range, on an out-of-order queue: amplify the image, add the overlay, find
/// what exceeds a byte, take that off, and add the image to a fading trail.
void image_filter(const frame& arrays, const user_of<>& user);

} // namespace bench::fusion

/// A driven wave in one dimension, and a blurred trace of it.
namespace bench::solver {

constexpr std::size_t cells = 4096;
/// Each field has a cell more at both ends, which stays zero.
constexpr std::size_t padded_cells = cells + 2;
constexpr int steps = 200;
constexpr int kernels_a_step = 5;

struct fields {
  float *pressure, *velocity, *trace, *slope, *blur;
};

/// The drive's strength, which is new in every step.
inline float drive_at(std::size_t step) { return step % 65521 * 0x1p-10f; }

/// Clears the fields and runs `steps` steps from `first_step` on, with a wait after every
/// `steps_a_wait`, which divides `steps`.
void run(const fields& arrays, std::size_t first_step, int steps_a_wait);

/// The same, given the first step, on an out-of-order queue and with one wait. The kernels for the
/// slope and the blur are independent.
void run_on_buffers(const fields& arrays, const user_of<std::size_t>& user);

} // namespace bench::solver

namespace bench::commands {

constexpr int burst_length = 20;

/// Launches one kernel `burst_length` times and does not wait. It adds one to `chain_items`
/// counters. The last launch also stores `value` in pinned memory, atomically for the whole system.
void burst(int* counters, int* host_flag, int value);

} // namespace bench::commands
