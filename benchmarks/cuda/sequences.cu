#include "../cases/sequences.hpp"
#include "launch.cuh"

#include <cuda/atomic>

namespace bench::fusion {
namespace {

void filter_once(frame f) {
  for_each(f.rows, f.columns, [=] __device__(std::size_t i) { f.image[i] *= 3; });
  for_each(f.rows, f.columns, [=] __device__(std::size_t i) { f.image[i] += f.overlay[i]; });
  for_each(f.rows, f.columns,
           [=] __device__(std::size_t i) { f.carry[i] = floorf(f.image[i] / 256); });
  for_each(f.rows, f.columns, [=] __device__(std::size_t i) { f.image[i] -= 256 * f.carry[i]; });
  for_each(f.rows, f.columns,
           [=] __device__(std::size_t i) { f.trail[i] = 0.5f * f.trail[i] + f.image[i]; });
  device::wait();
}

} // namespace

void optimizer_step(float* weight, float* velocity, float* gradient, std::size_t n) {
  for_each(n, [=] __device__(std::size_t i) { gradient[i] *= 0.125f; });
  for_each(n, [=] __device__(std::size_t i) { gradient[i] += 0.5f * weight[i]; });
  for_each(n, [=] __device__(std::size_t i) { gradient[i] = fminf(fmaxf(gradient[i], -2), 2); });
  for_each(n, [=] __device__(std::size_t i) { velocity[i] += 0.25f * gradient[i]; });
  for_each(n, [=] __device__(std::size_t i) { weight[i] -= 0.5f * velocity[i]; });
  for_each(n, [=] __device__(std::size_t i) { gradient[i] = 0; });
  device::wait();
}

void expression(float* out, const float* a, const float* b, const float* c, float* t, float* u,
                std::size_t n) {
  for_each(n, [=] __device__(std::size_t i) { t[i] = a[i] + b[i]; });
  for_each(n, [=] __device__(std::size_t i) { u[i] = a[i] - b[i]; });
  for_each(n, [=] __device__(std::size_t i) { t[i] *= u[i]; });
  for_each(n, [=] __device__(std::size_t i) { u[i] = 0.5f * c[i]; });
  for_each(n, [=] __device__(std::size_t i) { t[i] += u[i]; });
  for_each(n, [=] __device__(std::size_t i) { out[i] = fmaxf(t[i], 0); });
  device::wait();
}

void image_filter(const frame& arrays, const user_of<>& user) {
  user([&] { filter_once(arrays); });
}

} // namespace bench::fusion

namespace bench::solver {

void run(const fields& arrays, std::size_t first_step, int steps_a_wait) {
  float *p = arrays.pressure, *v = arrays.velocity, *t = arrays.trace, *s = arrays.slope,
        *b = arrays.blur;
  for_each(padded_cells, [=] __device__(std::size_t i) { p[i] = v[i] = t[i] = 0; });
  for (int step = 0; step < steps; ++step) {
    const float drive = drive_at(first_step + step);
    for_each(cells, [=] __device__(std::size_t i) { s[i + 1] = p[i + 2] - p[i + 1]; });
    for_each(cells, [=] __device__(std::size_t i) { b[i + 1] = 0.25f * (t[i] + t[i + 2]); });
    for_each(cells, [=] __device__(std::size_t i) { v[i + 1] += 0.5f * s[i + 1]; });
    for_each(cells, [=] __device__(std::size_t i) {
      p[i + 1] += 0.5f * (v[i + 1] - v[i]) + drive * ((static_cast<int>(i) + 1) % 7);
    });
    for_each(cells, [=] __device__(std::size_t i) { t[i + 1] = b[i + 1] + 0.25f * p[i + 1]; });
    if ((step + 1) % steps_a_wait == 0) device::wait();
  }
}

void run_on_buffers(const fields& arrays, const user_of<std::size_t>& user) {
  user([&](std::size_t first_step) { run(arrays, first_step, steps); });
}

} // namespace bench::solver

namespace bench::commands {

/// With unified addressing, pinned memory is mapped at its host address.
void burst(int* counters, int* host_flag, int value) {
  for (int link = 1; link <= burst_length; ++link)
    for_each(chain_items, [=] __device__(std::size_t i) {
      ++counters[i];
      if (link == burst_length && i == 0)
        cuda::atomic_ref<int, cuda::thread_scope_system>(*host_flag)
            .store(value, cuda::memory_order_relaxed);
    });
}

} // namespace bench::commands
