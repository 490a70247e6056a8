// Native handles in both directions. It needs no particular driver.
#include "modules.hpp"

#include <support/errors.hpp>
#include <support/shared_array.hpp>

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <level_zero/ze_api.h>

#define DRIVER(name, ...) EXPECT_EQ(name(__VA_ARGS__), ZE_RESULT_SUCCESS) << #name

namespace {

using support::throws;
using sycl::bundle_state;
using sycl::errc;
using testing::ElementsAre;

constexpr auto ze = sycl::backend::ext_oneapi_level_zero;

class Interop : public testing::Test {
protected:
  void TearDown() override {
    q.wait_and_throw();
    for (; !cleanups.empty(); cleanups.pop_back()) cleanups.back()();
  }

  ze_module_handle_t build(const char* name) {
    const std::string spirv = spirv_module(name);
    const ze_module_desc_t desc{ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, ZE_MODULE_FORMAT_IL_SPIRV,
                                spirv.size(), reinterpret_cast<const std::uint8_t*>(spirv.data())};
    ze_module_handle_t module = nullptr;
    DRIVER(zeModuleCreate, native_context, native_device, &desc, &module, nullptr);
    cleanups.emplace_back([module] { DRIVER(zeModuleDestroy, module); });
    return module;
  }

  ze_event_handle_t make_native_event() {
    const ze_event_pool_desc_t pool_desc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                         ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
    const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, 0, ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_pool_handle_t pool = nullptr;
    ze_event_handle_t event = nullptr;
    DRIVER(zeEventPoolCreate, native_context, &pool_desc, 0, nullptr, &pool);
    DRIVER(zeEventCreate, pool, &desc, &event);
    cleanups.emplace_back([pool, event] {
      DRIVER(zeEventDestroy, event);
      DRIVER(zeEventPoolDestroy, pool);
    });
    return event;
  }

  static void append_fill(ze_command_list_handle_t list, int* memory, const int& value) {
    DRIVER(zeCommandListAppendMemoryFill, list, memory, &value, 4, 4, nullptr, 0, nullptr);
  }

  static constexpr int seven = 7;
  const sycl::device device;
  const sycl::context context{device};
  sycl::queue q{context, device, sycl::property::queue::in_order()};
  const ze_context_handle_t native_context = sycl::get_native<ze>(context);
  const ze_device_handle_t native_device = sycl::get_native<ze>(device);
  std::vector<std::function<void()>> cleanups;
};

TEST_F(Interop, HandlesLeadBackToTheirObjects) {
  const sycl::platform platform = device.get_platform();
  EXPECT_EQ(sycl::make_platform<ze>(sycl::get_native<ze>(platform)), platform);
  EXPECT_EQ(sycl::make_device<ze>(native_device), device);
  EXPECT_THAT(sycl::make_context<ze>(native_context).get_devices(), ElementsAre(device));
  EXPECT_EQ(sycl::make_queue<ze>(sycl::get_native<ze>(q), context).get_device(), device);
  EXPECT_TRUE(throws(errc::invalid, "null", [&] { sycl::make_queue<ze>(nullptr, context); }));
}

TEST_F(Interop, WorksInTheProgramsOwnContext) {
  const ze_context_desc_t desc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_context_handle_t own = nullptr;
  DRIVER(zeContextCreate, sycl::get_native<ze>(device.get_platform()), &desc, &own);
  {
    sycl::queue over(sycl::make_context<ze>(own), device);
    support::shared_array<int> value(over, 1);
    over.single_task([out = value.data()] { *out = 3; });
    EXPECT_THAT(value.values(), ElementsAre(3));
  }
  DRIVER(zeContextDestroy, own);
}

TEST_F(Interop, NativeCommandsKeepTheQueuesOrder) {
  support::shared_array<int> values(q, 1);
  const auto twice = [&] { q.single_task([out = values.data()] { *out *= 2; }); };
  for (int round = 0; round < 20; ++round) {
    twice();
    append_fill(sycl::get_native<ze>(q), values.data(), seven);
    twice();
    ASSERT_THAT(values.values(), ElementsAre(14));
  }
}

TEST_F(Interop, AQueueRunsOnTheProgramsOwnList) {
  const ze_command_queue_desc_t desc{.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                     .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
  ze_command_list_handle_t list = nullptr;
  DRIVER(zeCommandListCreateImmediate, native_context, native_device, &desc, &list);
  DRIVER(zeCommandListReset, list); // As channel::immediate_list does for the validation layer.
  {
    sycl::queue over = sycl::make_queue<ze>(list, context);
    EXPECT_EQ(sycl::get_native<ze>(over), list);
    support::shared_array<int> values(over, 1);
    append_fill(list, values.data(), seven);
    over.single_task([out = values.data()] { ++*out; });
    EXPECT_THAT(values.values(), ElementsAre(8));
  }
  DRIVER(zeCommandListDestroy, list);
}

TEST_F(Interop, AHostTaskAppendsToItsQueue) {
  sycl::buffer<int> values(2);
  std::ranges::fill(sycl::host_accessor(values), 1);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor all(values, h);
    h.host_task([=](const sycl::interop_handle& native) {
      append_fill(native.get_native_queue<ze>(),
                  static_cast<int*>(native.get_native_mem<ze>(all)) + 1, seven);
    });
  });
  EXPECT_THAT(sycl::host_accessor(values), ElementsAre(1, 7));
}

TEST_F(Interop, EventsOrderWorkInBothDirections) {
  const ze_event_handle_t gate = make_native_event();
  support::shared_array<int> values(q, 1);
  const sycl::event filled = q.fill(values.data(), 5, 1, sycl::make_event<ze>(gate, context));
  const ze_event_handle_t native = sycl::get_native<ze>(filled);
  EXPECT_EQ(zeEventHostSynchronize(native, 20'000'000), ZE_RESULT_NOT_READY);
  DRIVER(zeEventHostSignal, gate);
  DRIVER(zeEventHostSynchronize, native, UINT64_MAX);
  EXPECT_EQ(values[0], 5);
}

TEST_F(Interop, ABufferUsesNativeMemoryInPlace) {
  const ze_device_mem_alloc_desc_t desc{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  void* memory = nullptr;
  DRIVER(zeMemAllocDevice, native_context, &desc, 256, 64, native_device, &memory);
  {
    sycl::buffer<int> values = sycl::make_buffer<ze, int>(memory, context);
    EXPECT_GE(values.size(), 64U);
    q.fill(sycl::accessor(values), 4);
  }
  int last = 0;
  q.memcpy(&last, static_cast<int*>(memory) + 63, sizeof last).wait();
  EXPECT_EQ(last, 4);
  q.wait();
  DRIVER(zeMemFree, native_context, memory);
  EXPECT_TRUE(throws(errc::invalid, "not on a device",
                     [&] { sycl::make_buffer<ze, int>(&last, context); }));
}

TEST_F(Interop, LaunchesANativeKernelWithEachKindOfArgument) {
  const ze_kernel_desc_t desc{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "store"};
  ze_kernel_handle_t native = nullptr;
  DRIVER(zeKernelCreate, build("kernels"), &desc, &native);
  cleanups.emplace_back([native] { DRIVER(zeKernelDestroy, native); });
  const sycl::kernel kernel = sycl::make_kernel<ze>(native, context);
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::num_args>(), 3U);
  support::shared_array<unsigned> values(q, 3);
  q.submit([&](sycl::handler& h) {
    h.set_args(values.data(), 10U, sycl::local_accessor<unsigned>(4, h));
    h.parallel_for(sycl::range(3), kernel);
  });
  EXPECT_THAT(values.values(), ElementsAre(10, 11, 12));
}

TEST_F(Interop, LinksModules) {
  const auto object = [&](const char* name) {
    return sycl::make_kernel_bundle<ze, bundle_state::object>(build(name), context);
  };
  const auto importer = object("importer");
  EXPECT_TRUE(throws(errc::build, "link the modules", [&] { sycl::link(importer); }));
  const auto linked = sycl::link({importer, object("exporter")});
  support::shared_array<unsigned> values(q, 1);
  q.submit([&](sycl::handler& h) {
    h.set_args(values.data(), std::uint64_t{0});
    h.single_task(linked.get_kernel(linked.get_kernel_ids().at(0)));
  });
  EXPECT_THAT(values.values(), ElementsAre(42));
}

} // namespace
