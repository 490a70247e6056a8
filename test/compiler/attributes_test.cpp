#include <support/errors.hpp>
#include <support/shared_array.hpp>

#include <gmock/gmock.h>

namespace {

using sycl::errc;
using sycl::nd_range;

struct leading {
  [[sycl::reqd_work_group_size(2, 4)]] void operator()(sycl::nd_item<2> /*item*/) const {}
};

template <int Size>
struct trailing {
  static constexpr int doubled = 2 * Size;
  void operator()(sycl::nd_item<1> /*item*/) const [[sycl::reqd_work_group_size(doubled)]] {}
};

template <int Size, class T>
void launch_lambda(sycl::queue& queue, std::size_t local_size) {
  using element = T;
  queue.submit([&](auto& handler) {
    constexpr int scale = Size + 1;
    handler.parallel_for(nd_range<1>(64, local_size),
                         [](auto) [[sycl::reqd_work_group_size(scale * sizeof(element))]] {});
  });
}

TEST(Attributes, TheRequiredSizeIsAcceptedAndNoOther) {
  sycl::queue queue;
  EXPECT_NO_THROW(queue.parallel_for(nd_range<2>({8, 8}, {2, 4}), leading()));
  EXPECT_TRUE(support::throws(errc::nd_range,
                              "leading' (attributes_test.cpp:12) requires work-groups of {2, 4}, "
                              "but is launched with {4, 2}",
                              [&] { queue.parallel_for(nd_range<2>({8, 8}, {4, 2}), leading()); }));
  queue.wait_and_throw();
}

TEST(Attributes, SizesMayDependOnTemplateArguments) {
  sycl::queue queue;
  EXPECT_NO_THROW(queue.parallel_for(nd_range<1>(64, 8), trailing<4>()));
  EXPECT_TRUE(support::throws(errc::nd_range, "of {8}",
                              [&] { queue.parallel_for(nd_range<1>(64, 4), trailing<4>()); }));
  EXPECT_NO_THROW((launch_lambda<3, int>(queue, 16)));
  EXPECT_TRUE(support::throws(errc::nd_range, "of {16}", [&] { launch_lambda<3, int>(queue, 8); }));
  queue.wait_and_throw();
}

TEST(Attributes, AHintBindsNothing) {
  sycl::queue queue;
  support::shared_array<std::size_t> sizes(queue, 4);
  queue.parallel_for(nd_range<1>(4, 2), [out = sizes.data()](sycl::nd_item<1> item)
                                            [[sycl::work_group_size_hint(64),
                                              sycl::vec_type_hint(sycl::vec<int, 4>)]] {
                                              out[item.get_global_id(0)] = item.get_local_range(0);
                                            });
  EXPECT_THAT(sizes.values(), testing::Each(2));
}

TEST(Attributes, ASubGroupSizeThatTheDeviceLacksIsRefused) {
  sycl::queue queue;
  EXPECT_TRUE(support::throws(errc::kernel_not_supported, "needs sub-groups of 3", [&] {
    queue.parallel_for(nd_range<1>(4, 4), [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(3)]] {});
  }));
}

TEST(Attributes, ARequiredSizeThatTheDeviceLacksIsTheKernelsFault) {
  sycl::queue queue;
  EXPECT_TRUE(support::throws(errc::kernel_not_supported, "reqd_work_group_size(65536)", [&] {
    queue.parallel_for(nd_range<1>(65536, 65536), trailing<32768>());
  }));
}

template <unsigned Size>
void expect_sub_groups_of(sycl::queue& queue) {
  const auto sizes = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::ranges::count(sizes, Size) == 0) return;
  constexpr unsigned items = 150;
  support::shared_array<unsigned> results(queue, items);
  queue.parallel_for(
      nd_range<1>(items, items),
      [out = results.data()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Size)]] {
        const sycl::sub_group lanes = item.get_sub_group();
        const unsigned own = item.get_local_id(0);
        out[own] = group_broadcast(lanes, own) * 1000 +
                   exclusive_scan_over_group(lanes, 1U, sycl::plus<>()) +
                   (any_of_group(lanes, own == 127) ? 100 : 0) +
                   reduce_over_group(item.get_group(), 1'000'000U, sycl::plus<>());
      });
  std::vector<unsigned> expected(items);
  for (unsigned i = 0; i < items; ++i)
    expected[i] =
        (i - i % Size) * 1000 + i % Size + (i / Size == 127 / Size ? 100 : 0) + items * 1'000'000;
  EXPECT_EQ(results.values(), expected) << Size;
}

TEST(Attributes, AKernelGetsEachSubGroupSizeOfTheDevice) {
  sycl::queue queue;
  EXPECT_THAT(queue.get_device().get_info<sycl::info::device::sub_group_sizes>(),
              testing::AnyOf(testing::Contains(32), testing::ElementsAre(1)));
  expect_sub_groups_of<1>(queue);
  expect_sub_groups_of<4>(queue);
  expect_sub_groups_of<8>(queue);
  expect_sub_groups_of<16>(queue);
  expect_sub_groups_of<32>(queue);
  expect_sub_groups_of<64>(queue);
}

} // namespace
