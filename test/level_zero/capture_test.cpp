// Intel's GPU driver with no GPU: it builds modules and encodes commands, but executes nothing. So
// this checks that it takes each call, and no result.
#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <array>

namespace {

struct Capture : testing::Test {
  void TearDown() override {
    EXPECT_NO_THROW(q.wait_and_throw());
    sycl::free(memory, q);
  }

  sycl::queue q{
      [](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); }};
  int* const memory = sycl::malloc_device<int>(1 << 16, q);
};

TEST_F(Capture, TheDeviceIsIntels) {
  const sycl::device device = q.get_device();
  EXPECT_TRUE(device.is_gpu());
  EXPECT_EQ(device.get_info<sycl::info::device::vendor_id>(), 0x8086U);
  EXPECT_THAT(device.get_info<sycl::info::device::sub_group_sizes>(),
              testing::UnorderedElementsAre(8, 16, 32));
  EXPECT_TRUE(device.has(sycl::aspect::usm_shared_allocations));
  EXPECT_FALSE(device.has(sycl::aspect::fp64)) << "Tiger Lake has none";
}

TEST_F(Capture, TakesKernels) {
  int* const out = memory;
  for (int i = 0; i < 200; ++i)
    ASSERT_NO_THROW(q.parallel_for(1000, [=](sycl::id<1> id) { out[id] = i; }));
  const std::array<int, 2000> large{};
  EXPECT_NO_THROW(q.parallel_for(large.size(), [=](sycl::id<1> id) { out[id] = large[id]; }));
  EXPECT_NO_THROW(q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<int> local(64, h);
    h.parallel_for(sycl::nd_range<2>({16, 16}, {8, 8}), [=](sycl::nd_item<2> item) {
      local[item.get_local_linear_id()] = out[item.get_global_linear_id()];
      sycl::group_barrier(item.get_group());
      out[item.get_global_linear_id()] = sycl::reduce_over_group(
          item.get_sub_group(), local[63 - item.get_local_linear_id()], sycl::plus<>());
    });
  }));
}

TEST_F(Capture, TakesCopiesFillsAndHints) {
  std::vector<int> pageable(1 << 16);
  int* const shared = sycl::malloc_shared<int>(1000, q);
  ASSERT_NE(shared, nullptr);
  using triple = std::array<int, 3>;
  const auto enqueue = [&] {
    q.copy(pageable.data(), memory, pageable.size()).wait();
    q.fill(memory, 0x01020304, 1000).wait();
    q.fill(reinterpret_cast<triple*>(memory), triple{1, 2, 3}, 20'000).wait();
    q.copy(memory, shared, 1000, q.prefetch(shared, 4000, q.mem_advise(shared, 4000, 0))).wait();
    sycl::buffer<int, 2> grid(pageable.data(), {64, 64});
    q.submit([&](sycl::handler& h) {
      h.copy(sycl::accessor(grid, h, {8, 8}, {1, 1}, sycl::read_only), memory);
    });
  };
  EXPECT_NO_THROW(enqueue());
  q.wait();
  sycl::free(shared, q);
}

} // namespace
