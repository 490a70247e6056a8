#include "common.hpp"

namespace runtime_test {
namespace {

static_assert(!std::is_move_constructible_v<sycl::specialization_id<int>>);

using sycl::bundle_state;
using sycl::handler;
namespace specific = sycl::info::kernel_device_specific;

struct line {
  int slope;
  int intercept;
};
constexpr sycl::specialization_id<line> formula(2, 1);
constexpr sycl::specialization_id<int> unused(7);

class evaluate;
class tiled;
class exotic;

struct Bundle : testing::Test {
  /// Evaluates the formula at 10. `prepare` comes after the kernel in the command group.
  template <class Prepare>
  int run(const Prepare& prepare) {
    queue.submit([&](handler& cgh) {
      add_kernel(cgh);
      prepare(cgh);
    });
    return result.values()[0];
  }
  void add_kernel(handler& cgh) {
    cgh.single_task<evaluate>([out = result.data()](sycl::kernel_handler constants) {
      const line f = constants.get_specialization_constant<formula>();
      *out = f.slope * 10 + f.intercept;
    });
  }
  int run_with(const sycl::kernel_bundle<bundle_state::executable>& bundle) {
    return run([&](handler& cgh) { cgh.use_kernel_bundle(bundle); });
  }

  sycl::queue queue;
  sycl::context context = queue.get_context();
  sycl::device device = queue.get_device();
  shared_array<int> result{queue, 1};
};

TEST_F(Bundle, AHandlersConstantsHoldForItsKernelOnly) {
  EXPECT_EQ(run([](handler& cgh) {
              EXPECT_EQ(cgh.get_specialization_constant<formula>().slope, 2);
              cgh.set_specialization_constant<formula>({5, 3});
              EXPECT_EQ(cgh.get_specialization_constant<formula>().slope, 5);
            }),
            53);
  EXPECT_EQ(run([](handler& cgh) { cgh.set_specialization_constant<unused>(1); }), 21);
}

TEST_F(Bundle, ABuiltBundleKeepsTheConstantsThatItWasBuiltWith) {
  auto input = sycl::get_kernel_bundle<evaluate, bundle_state::input>(context);
  EXPECT_TRUE(input.native_specialization_constant());
  EXPECT_TRUE(input.has_specialization_constant<formula>());
  EXPECT_FALSE(input.has_specialization_constant<unused>());
  input.set_specialization_constant<formula>({3, 0});
  const auto built = sycl::build(input);
  input.set_specialization_constant<formula>({4, 0});
  const auto linked = sycl::link(sycl::compile(input));
  EXPECT_EQ(built.get_specialization_constant<formula>().slope, 3);
  EXPECT_EQ(built.get_specialization_constant<unused>(), 7);
  EXPECT_EQ(run_with(built), 30);
  EXPECT_EQ(run_with(linked), 40);
  EXPECT_EQ(run_with(sycl::get_kernel_bundle<bundle_state::executable>(context)), 21);
}

TEST_F(Bundle, HoldsTheKernelsThatWereAskedFor) {
  const sycl::kernel_id id = sycl::get_kernel_id<evaluate>();
  const auto one = sycl::get_kernel_bundle<bundle_state::object>(
      context, [&](const auto& image) { return image.has_kernel(id); });
  EXPECT_EQ(one.get_kernel_ids(), std::vector{id});
  EXPECT_TRUE(one.begin()->has_kernel(id, device));
  EXPECT_FALSE(one.has_kernel<tiled>());

  const auto other = sycl::get_kernel_bundle<tiled, bundle_state::object>(context, {device});
  const auto both = sycl::link({one, other, one});
  EXPECT_EQ(both.end() - both.begin(), 2);
  EXPECT_EQ(both.get_kernel(id), both.get_kernel<evaluate>());
  EXPECT_EQ(both.get_kernel(id).get_kernel_bundle(), both);
  EXPECT_EQ(sycl::join(std::vector{one, one}).get_kernel_ids(), std::vector{id});
  EXPECT_TRUE(sycl::join<sycl::bundle_state::input>({}).empty());
  EXPECT_GT(sycl::get_kernel_ids().size(), 3U) << "other files have kernels too";
}

TEST_F(Bundle, QueriesAgreeWithWhatTheKernelSees) {
  queue.parallel_for<tiled>(
      sycl::nd_range<2>({2, 32}, {2, 32}),
      [out = result.data()](sycl::nd_item<2> item) [[sycl::reqd_work_group_size(2, 32)]] {
        if (item.get_global_linear_id() == 0)
          *out = static_cast<int>(item.get_sub_group().get_max_local_range()[0]);
      });
  const auto kernel =
      sycl::get_kernel_bundle<bundle_state::executable>(context).get_kernel<tiled>();
  EXPECT_EQ(kernel.get_info<specific::max_sub_group_size>(device), unsigned(result.values()[0]));
  EXPECT_EQ(kernel.get_info<specific::work_group_size>(device), 64U);
  EXPECT_EQ(kernel.get_info<specific::compile_work_group_size>(device), sycl::range(2, 32, 1));
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::attributes>(), "reqd_work_group_size(2,32)");
  EXPECT_TRUE(throws(errc::invalid, "interop",
                     [&] { queue.submit([&](handler& cgh) { cgh.single_task(kernel); }); }));
}

TEST_F(Bundle, AKernelThatNeedsAMissingAspectIsLeftOutAndRefused) {
  EXPECT_TRUE(throws(errc::kernel_not_supported, "aspect::custom", [&] {
    queue.single_task<exotic>([]() [[sycl::device_has(sycl::aspect::custom)]] {});
  }));
  EXPECT_FALSE(sycl::is_compatible<exotic>(device));
  EXPECT_FALSE((sycl::has_kernel_bundle<exotic, bundle_state::executable>(context)));
  EXPECT_FALSE(sycl::get_kernel_bundle<bundle_state::input>(context).has_kernel<exotic>());
  EXPECT_TRUE(throws(errc::invalid, "none of the devices",
                     [&] { sycl::get_kernel_bundle<exotic, bundle_state::input>(context); }));
}

TEST_F(Bundle, MisuseIsNamed) {
  const auto without = sycl::get_kernel_bundle<tiled, bundle_state::executable>(context);
  const auto foreign = sycl::get_kernel_bundle<bundle_state::executable>(sycl::context(device));
  EXPECT_TRUE(throws(errc::kernel_not_supported, "not in the", [&] { run_with(without); }));
  EXPECT_TRUE(throws(errc::invalid, "not in the", [&] { without.get_kernel<evaluate>(); }));
  EXPECT_TRUE(throws(errc::invalid, "another context", [&] { run_with(foreign); }));
  EXPECT_TRUE(
      throws(errc::invalid, "different", [&] { sycl::join(std::vector{without, foreign}); }));
  EXPECT_TRUE(throws(errc::invalid, "no kernel", [] { sycl::get_kernel_id<class nowhere>(); }));
  EXPECT_TRUE(throws(errc::invalid, "kernel bundle", [&] {
    run([&](handler& cgh) {
      cgh.use_kernel_bundle(without);
      cgh.set_specialization_constant<unused>(1);
    });
  }));
}

} // namespace
} // namespace runtime_test
