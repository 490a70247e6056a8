#include "../cases/sequences.hpp"

#include "../cases/implementation.hpp"
#include "queue.hpp"

namespace bench {
namespace {

using sycl::read_only;
using sycl::write_only;

/// A buffer with the contents of an array in device memory.
template <int Dimensions>
sycl::buffer<float, Dimensions> buffer_from(const float* array, sycl::range<Dimensions> size) {
  sycl::buffer<float, Dimensions> buffer{size};
  out_of_order_queue()
      .submit([&](sycl::handler& h) {
        sycl::accessor to{buffer, h, write_only, sycl::no_init};
        h.parallel_for(
            size, [=](sycl::item<Dimensions> i) { to[i.get_id()] = array[i.get_linear_id()]; });
      })
      .wait();
  return buffer;
}

template <int Dimensions>
void write_back(float* array, sycl::buffer<float, Dimensions>& buffer) {
  out_of_order_queue()
      .submit([&](sycl::handler& h) {
        sycl::accessor from{buffer, h, read_only};
        h.parallel_for(buffer.get_range(), [=](sycl::item<Dimensions> i) {
          array[i.get_linear_id()] = from[i.get_id()];
        });
      })
      .wait();
}

} // namespace

void fusion::optimizer_step(float* weight, float* velocity, float* gradient, std::size_t n) {
  sycl::queue& q = queue();
  const sycl::range all{n};
  q.parallel_for(all, [=](sycl::id<1> i) { gradient[i] *= 0.125f; });
  q.parallel_for(all, [=](sycl::id<1> i) { gradient[i] += 0.5f * weight[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { gradient[i] = sycl::clamp(gradient[i], -2.0f, 2.0f); });
  q.parallel_for(all, [=](sycl::id<1> i) { velocity[i] += 0.25f * gradient[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { weight[i] -= 0.5f * velocity[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { gradient[i] = 0; });
  q.wait();
}

void fusion::expression(float* out, const float* a, const float* b, const float* c, float* t,
                        float* u, std::size_t n) {
  sycl::queue& q = queue();
  const sycl::range all{n};
  q.parallel_for(all, [=](sycl::id<1> i) { t[i] = a[i] + b[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { u[i] = a[i] - b[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { t[i] *= u[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { u[i] = 0.5f * c[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { t[i] += u[i]; });
  q.parallel_for(all, [=](sycl::id<1> i) { out[i] = sycl::fmax(t[i], 0.0f); });
  q.wait();
}

void fusion::image_filter(const frame& arrays, const user_of<>& user) {
  sycl::queue& q = out_of_order_queue();
  const sycl::range all{arrays.rows, arrays.columns};
  auto image = buffer_from(arrays.image, all), overlay = buffer_from(arrays.overlay, all),
       carry = buffer_from(arrays.carry, all), trail = buffer_from(arrays.trail, all);
  user([&] {
    q.submit([&](sycl::handler& h) {
      sycl::accessor pixels{image, h};
      h.parallel_for(all, [=](sycl::id<2> i) { pixels[i] *= 3; });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor pixels{image, h};
      sycl::accessor added{overlay, h, read_only};
      h.parallel_for(all, [=](sycl::id<2> i) { pixels[i] += added[i]; });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor excess{carry, h, write_only, sycl::no_init};
      sycl::accessor pixels{image, h, read_only};
      h.parallel_for(all, [=](sycl::id<2> i) { excess[i] = sycl::floor(pixels[i] / 256); });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor pixels{image, h};
      sycl::accessor excess{carry, h, read_only};
      h.parallel_for(all, [=](sycl::id<2> i) { pixels[i] -= 256 * excess[i]; });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor faded{trail, h};
      sycl::accessor pixels{image, h, read_only};
      h.parallel_for(all, [=](sycl::id<2> i) { faded[i] = 0.5f * faded[i] + pixels[i]; });
    });
    q.wait();
  });
  write_back(arrays.image, image);
  write_back(arrays.carry, carry);
  write_back(arrays.trail, trail);
}

void solver::run(const fields& arrays, std::size_t first_step, int steps_a_wait) {
  sycl::queue& q = queue();
  float *p = arrays.pressure, *v = arrays.velocity, *t = arrays.trace, *s = arrays.slope,
        *b = arrays.blur;
  const sycl::range inner{cells};
  q.parallel_for(sycl::range{padded_cells}, [=](sycl::id<1> i) { p[i] = v[i] = t[i] = 0; });
  for (int step = 0; step < steps; ++step) {
    const float drive = drive_at(first_step + step);
    q.parallel_for(inner, [=](sycl::id<1> i) { s[i + 1] = p[i + 2] - p[i + 1]; });
    q.parallel_for(inner, [=](sycl::id<1> i) { b[i + 1] = 0.25f * (t[i] + t[i + 2]); });
    q.parallel_for(inner, [=](sycl::id<1> i) { v[i + 1] += 0.5f * s[i + 1]; });
    q.parallel_for(inner, [=](sycl::id<1> i) {
      p[i + 1] += 0.5f * (v[i + 1] - v[i]) + drive * ((static_cast<int>(i[0]) + 1) % 7);
    });
    q.parallel_for(inner, [=](sycl::id<1> i) { t[i + 1] = b[i + 1] + 0.25f * p[i + 1]; });
    if ((step + 1) % steps_a_wait == 0) q.wait();
  }
}

void solver::run_on_buffers(const fields& arrays, const user_of<std::size_t>& user) {
  sycl::queue& q = out_of_order_queue();
  const sycl::range all{padded_cells}, inner{cells};
  sycl::buffer<float> pressure{all}, velocity{all}, trace{all}, slope{all}, blur{all};
  const auto run_step = [&](float drive) {
    q.submit([&](sycl::handler& h) {
      sycl::accessor s{slope, h, write_only};
      sycl::accessor p{pressure, h, read_only};
      h.parallel_for(inner, [=](sycl::id<1> i) { s[i + 1] = p[i + 2] - p[i + 1]; });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor b{blur, h, write_only};
      sycl::accessor t{trace, h, read_only};
      h.parallel_for(inner, [=](sycl::id<1> i) { b[i + 1] = 0.25f * (t[i] + t[i + 2]); });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor v{velocity, h};
      sycl::accessor s{slope, h, read_only};
      h.parallel_for(inner, [=](sycl::id<1> i) { v[i + 1] += 0.5f * s[i + 1]; });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor p{pressure, h};
      sycl::accessor v{velocity, h, read_only};
      h.parallel_for(inner, [=](sycl::id<1> i) {
        p[i + 1] += 0.5f * (v[i + 1] - v[i]) + drive * ((static_cast<int>(i[0]) + 1) % 7);
      });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor t{trace, h, write_only};
      sycl::accessor b{blur, h, read_only}, p{pressure, h, read_only};
      h.parallel_for(inner, [=](sycl::id<1> i) { t[i + 1] = b[i + 1] + 0.25f * p[i + 1]; });
    });
  };
  user([&](std::size_t first_step) {
    q.submit([&](sycl::handler& h) {
      sycl::accessor p{pressure, h}, v{velocity, h}, t{trace, h};
      h.parallel_for(all, [=](sycl::id<1> i) { p[i] = v[i] = t[i] = 0; });
    });
    for (int step = 0; step < steps; ++step) run_step(drive_at(first_step + step));
    q.wait();
  });
  write_back(arrays.pressure, pressure);
  write_back(arrays.velocity, velocity);
  write_back(arrays.trace, trace);
}

void commands::burst(int* counters, int* host_flag, int value) {
  sycl::queue& q = queue();
  for (int link = 1; link <= burst_length; ++link)
    q.parallel_for(sycl::range{chain_items}, [=](sycl::id<1> i) {
      ++counters[i];
      if (link == burst_length && i[0] == 0)
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>(*host_flag)
            .store(value);
    });
}

} // namespace bench
