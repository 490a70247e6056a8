#include "common.hpp"

#include <CL/sycl.hpp>

#include <unordered_set>

namespace runtime_test {
namespace {

namespace info = sycl::info;

static_assert(std::is_same_v<cl::sycl::queue, sycl::queue>);

TEST(Objects, DevicesPlatformsContextsAndQueuesAgree) {
  const sycl::queue queue;
  const sycl::device device = queue.get_device();
  const sycl::platform platform = device.get_platform();
  EXPECT_EQ(device, sycl::device());
  EXPECT_EQ(platform, sycl::platform());
  EXPECT_EQ(queue.get_context(), platform.khr_get_default_context());
  EXPECT_EQ(queue.get_context(), sycl::queue().get_context());
  EXPECT_NE(queue.get_context(), sycl::context(device));
  EXPECT_EQ(queue.get_context().get_devices(), platform.get_devices());
  EXPECT_EQ(queue.get_info<info::queue::device>(), device);
  EXPECT_NE(sycl::event(), sycl::event());
  EXPECT_EQ(queue.get_backend(), platform.get_backend());
  EXPECT_EQ((std::unordered_set{queue, queue, sycl::queue()}).size(), 2U);
  EXPECT_EQ(sycl::context({device, device}).get_devices().size(), 1U);
  EXPECT_TRUE(
      throws(errc::invalid, "at least one", [] { sycl::context{std::vector<sycl::device>()}; }));
}

TEST(Objects, DeviceQueriesAreConsistent) {
  const sycl::device device;
  EXPECT_NE(device.get_info<info::device::name>(), "");
  EXPECT_NE(device.get_platform().get_info<info::platform::name>(), "");
  EXPECT_EQ(device.is_gpu(),
            device.get_info<info::device::device_type>() == info::device_type::gpu);
  EXPECT_GE(device.get_info<info::device::local_mem_size>(), 32U * 1024);
  const auto sizes = device.get_info<info::device::max_work_item_sizes<3>>();
  EXPECT_EQ(sizes[2], device.get_info<info::device::max_work_item_sizes<1>>()[0]);
  EXPECT_LE(sizes[2], device.get_info<info::device::max_work_group_size>());
  for (const sycl::aspect aspect : device.get_info<info::device::aspects>())
    EXPECT_TRUE(device.has(aspect));
  EXPECT_TRUE(
      throws(errc::invalid, "sub-device", [&] { device.get_info<info::device::parent_device>(); }));
}

TEST(Objects, EveryKindOfSelectorPicksTheDevice) {
  struct legacy : sycl::device_selector {
    int operator()(const sycl::device& /*device*/) const override { return 0; }
  };
  const sycl::device device;
  EXPECT_EQ(legacy().select_device(), device);
  EXPECT_EQ(sycl::queue(sycl::default_selector()).get_device(), device);
  EXPECT_EQ(sycl::device(device.is_gpu() ? sycl::gpu_selector_v : sycl::cpu_selector_v), device);
  EXPECT_EQ(sycl::device([&](const sycl::device& d) { return d == device ? 1 : -1; }), device);
  EXPECT_EQ(sycl::device(sycl::aspect_selector(sycl::aspect::fp64)), device);
  EXPECT_EQ(sycl::device(sycl::aspect_selector<sycl::aspect::fp64>()), device);
  EXPECT_EQ(sycl::device(sycl::aspect_selector()), device);
  EXPECT_EQ(sycl::device(sycl::ext::oneapi::filter_selector("gpu, cpu")), device);
}

TEST(Objects, AFailedSelectionListsTheDevices) {
  const std::string name = sycl::device().get_info<info::device::name>();
  EXPECT_TRUE(throws(errc::runtime, name, [] { sycl::queue{sycl::accelerator_selector_v}; }));
  EXPECT_TRUE(throws(errc::runtime, name,
                     [] { sycl::device{sycl::aspect_selector({}, {sycl::aspect::fp64})}; }));
}

TEST(Objects, PropertiesComeBackWithTheirValues) {
  namespace property = sycl::property;
  std::mutex mutex;
  const sycl::context context;
  const sycl::buffer<int> buffer(
      1, {property::buffer::use_mutex(mutex), property::buffer::context_bound(context)});
  EXPECT_EQ(buffer.get_property<property::buffer::use_mutex>().get_mutex_ptr(), &mutex);
  EXPECT_EQ(buffer.get_property<property::buffer::context_bound>().get_context(), context);
  EXPECT_FALSE(buffer.has_property<property::buffer::use_host_ptr>());
  EXPECT_TRUE(sycl::queue(property::queue::in_order()).is_in_order());
  EXPECT_TRUE(throws(errc::invalid, "property",
                     [] { sycl::queue().get_property<property::queue::in_order>(); }));
}

TEST(Objects, AnExceptionHoldsItsCodeMessageAndContext) {
  const sycl::context context;
  const sycl::exception error(context, errc::build, "why");
  EXPECT_EQ(error.code(), errc::build);
  EXPECT_STREQ(error.category().name(), "sycl");
  EXPECT_STREQ(error.what(), "why");
  EXPECT_EQ(error.get_context(), context);
  EXPECT_TRUE(
      throws(errc::invalid, "no context", [] { sycl::exception(errc::build).get_context(); }));
}

TEST(Usm, EachKindIsAlignedAndKnownUntilItIsFreed) {
  using sycl::usm::alloc;
  const sycl::queue queue;
  const sycl::context context = queue.get_context();
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    int* const memory = sycl::aligned_alloc<int>(4096, 100, queue, kind);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 4096, 0U);
    EXPECT_EQ(sycl::get_pointer_type(memory + 99, context), kind);
    EXPECT_EQ(sycl::get_pointer_device(memory, context), queue.get_device());
    EXPECT_TRUE(throws(errc::invalid, "not the start", [&] { sycl::free(memory + 1, queue); }));
    sycl::free(memory, context);
    EXPECT_EQ(sycl::get_pointer_type(memory, context), alloc::unknown);
    EXPECT_TRUE(throws(errc::invalid, "live USM", [&] { sycl::free(memory, queue); }));
  }
  EXPECT_TRUE(
      throws(errc::invalid, "not within", [&] { sycl::get_pointer_device(&queue, context); }));
}

TEST(Usm, AnImpossibleAllocationGivesNull) {
  const sycl::queue queue;
  EXPECT_EQ(sycl::malloc_device(std::size_t{1} << 60, queue), nullptr);
  EXPECT_EQ(sycl::malloc_shared<double>(SIZE_MAX / 4, queue), nullptr);
  EXPECT_EQ(sycl::aligned_alloc_host(48, 64, queue), nullptr);
  sycl::usm_allocator<char, sycl::usm::alloc::shared> allocator(queue);
  EXPECT_TRUE(throws(errc::memory_allocation, "memory", [&] { allocator.allocate(SIZE_MAX / 4); }));
}

TEST(Usm, AVectorWithTheAllocatorIsSharedWithKernels) {
  sycl::queue queue;
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> values(3, 4, queue);
  auto moved = std::move(values);
  values.assign(1, 0);
  increment(queue, &moved[1]).wait();
  EXPECT_EQ(ints(moved.begin(), moved.end()), (ints{4, 5, 4}));
}

TEST(Usm, MemoryFreedUnderAPendingCommandIsNotReused) {
  sycl::queue queue(in_order);
  int* const freed = sycl::malloc_shared<int>(1, queue);
  gate hold(queue);
  increment(queue, freed);
  sycl::free(freed, queue);
  EXPECT_TRUE(throws(errc::invalid, "live USM", [&] { sycl::free(freed, queue); }));
  shared_array<int> next(queue, 1, 7);
  hold.open();
  EXPECT_EQ(next.values(), ints{7});
}

} // namespace
} // namespace runtime_test
