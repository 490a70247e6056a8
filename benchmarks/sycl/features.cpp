#include "../cases/implementation.hpp"
#include "queue.hpp"

namespace bench::features {
namespace {

constexpr sycl::specialization_id<int> amount(0);

template <class Read>
void sample_all(sycl::handler& h, float* out, std::size_t n, Read read) {
  h.parallel_for(sycl::range{n, n}, [=](sycl::item<2> at) {
    const sycl::float4 color = read(sycl::float2(at[1], at[0]) * 0.75f + 0.5f);
    out[at.get_linear_id()] = color.x() + color.y() + color.z() + color.w();
  });
}

} // namespace

class add_amount;

void hierarchical_reduce(int* sums, const int* in, std::size_t n) {
  using kernels::group_size;
  queue().submit([&](sycl::handler& h) {
    h.parallel_for_work_group(sycl::range{n / group_size}, sycl::range<1>{group_size},
                              [=](sycl::group<1> g) {
                                int partial[group_size];
                                g.parallel_for_work_item([&](sycl::h_item<1> item) {
                                  partial[item.get_local_id(0)] = in[item.get_global_id(0)];
                                });
                                for (int half = group_size / 2; half > 0; half /= 2)
                                  g.parallel_for_work_item([&](sycl::h_item<1> item) {
                                    const int self = item.get_local_id(0);
                                    if (self < half) partial[self] += partial[self + half];
                                  });
                                sums[g[0]] = partial[0];
                              });
  });
}

void vector_math(point* out, const point* a, const point* b, std::size_t n) {
  queue().parallel_for(sycl::range{n}, [=](sycl::id<1> i) {
    const auto p = sycl::bit_cast<sycl::float4>(a[i]), q = sycl::bit_cast<sycl::float4>(b[i]);
    const sycl::float4 result =
        sycl::normalize(p) * sycl::length(q) + sycl::sqrt(sycl::fabs(p)) * sycl::dot(p, q);
    out[i] = sycl::bit_cast<point>(result);
  });
}

std::function<void()> image_sampler(float* out, const std::uint32_t* host_texels, std::size_t n) {
  constexpr auto coordinates = sycl::coordinate_normalization_mode::unnormalized;
  constexpr auto edges = sycl::addressing_mode::clamp_to_edge;
  constexpr auto filter = sycl::filtering_mode::linear;
#ifdef __INTEL_LLVM_COMPILER
  // DPC++'s kernels take only the images of SYCL 1.2.1.
  sycl::image<2> image(host_texels, sycl::image_channel_order::rgba,
                       sycl::image_channel_type::unorm_int8, {n, n});
  return [=]() mutable {
    queue().submit([&](sycl::handler& h) {
      auto texels = image.get_access<sycl::float4, sycl::access_mode::read>(h);
      sycl::sampler sampler(coordinates, edges, filter);
      sample_all(h, out, n, [=](sycl::float2 at) { return texels.read(at, sampler); });
    });
  };
#else
  sycl::sampled_image<2> image(host_texels, sycl::image_format::r8g8b8a8_unorm,
                               {edges, coordinates, filter}, {n, n});
  return [=]() mutable {
    queue().submit([&](sycl::handler& h) {
      auto texels = image.get_access<sycl::float4>(h);
      sample_all(h, out, n, [=](sycl::float2 at) { return texels.read(at); });
    });
  };
#endif
}

void print_lines(const int* in, std::size_t n) {
  queue().submit([&](sycl::handler& h) {
    sycl::stream out(32 * n, 32, h);
    h.parallel_for(sycl::range{n}, [=](sycl::id<1> i) {
      out << "item " << i[0] << " has " << in[i] << sycl::endl;
    });
  });
}

void increment_by_bundle(int* counter) {
  auto input =
      sycl::get_kernel_bundle<add_amount, sycl::bundle_state::input>(queue().get_context());
  input.set_specialization_constant<amount>(1);
  const auto bundle = sycl::build(input);
  queue()
      .submit([&](sycl::handler& h) {
        h.use_kernel_bundle(bundle);
        h.single_task<add_amount>([=](sycl::kernel_handler constants) {
          *counter += constants.get_specialization_constant<amount>();
        });
      })
      .wait();
}

} // namespace bench::features
