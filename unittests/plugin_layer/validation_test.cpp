#include "mock_plugin.hpp"
#include "plugin/plugin.hpp"

#include <support/errors.hpp>

#include <gmock/gmock.h>

namespace {

using namespace sycl::detail;
using testing::HasSubstr;

struct Validation : testing::Test {
  Validation() {
    backend.on.piextUSMDeviceAlloc = [this](auto, auto, std::size_t size, auto, void** pointer) {
      *pointer = &heap[std::exchange(used, used + size)];
      return PI_SUCCESS;
    };
    pi.piContextCreate(1, &device, context.out(pi));
    pi.piQueueCreate(context.get(), device, PI_QUEUE_DEFAULT, queue.out(pi));
    testing::internal::CaptureStderr();
  }
  ~Validation() override {
    queue.reset();
    context.reset();
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }

  static std::string findings() {
    auto text = testing::internal::GetCapturedStderr();
    testing::internal::CaptureStderr();
    return text;
  }

  /// `action` makes one call, which must not reach the plugin.
  template <class Action>
  void expect_refusal(const std::string& entry, const std::string& cause, Action action) {
    backend.calls.clear();
    EXPECT_TRUE(support::throws(sycl::errc::invalid, cause, action)) << cause;
    EXPECT_THAT(backend.calls, testing::Not(testing::Contains(entry)));
    EXPECT_THAT(findings(), AllOf(testing::StartsWith("PISYCL_VALIDATE[mock]: " + entry + ": "),
                                  HasSubstr(cause)));
  }

  char* allocate(std::size_t size) const {
    void* pointer = nullptr;
    pi.piextUSMDeviceAlloc(context.get(), device, size, 0, &pointer);
    return static_cast<char*>(pointer);
  }

  event_handle marker(pi_queue on) const {
    event_handle event;
    pi.piEnqueueEventsWait(on, 0, nullptr, event.out(pi));
    return event;
  }

  char heap[1000]{};
  std::size_t used = 0;
  mock::backend backend;
  plugin pi{piPluginInit, {.validate = true}};
  pi_device device = pi.devices(pi.platforms().front()).front();
  context_handle context;
  queue_handle queue;
};

TEST_F(Validation, RefusesNullArguments) {
  expect_refusal("piQueueFinish", "'queue' is null", [&] { pi.piQueueFinish(nullptr); });
  expect_refusal("piContextCreate", "'context' is null",
                 [&] { pi.piContextCreate(1, &device, nullptr); });
  expect_refusal("piEventsWait", "'events' is null", [&] { pi.piEventsWait(1, nullptr); });
  const pi_event none = nullptr;
  expect_refusal("piEventsWait", "holds a null handle", [&] { pi.piEventsWait(1, &none); });
  expect_refusal("piextUSMEnqueueMemcpyRect", "'copy' is null",
                 [&] { pi.piextUSMEnqueueMemcpyRect(queue.get(), nullptr, 0, nullptr, nullptr); });
}

TEST_F(Validation, RefusesHandlesOfTheWrongKindOrOrigin) {
  expect_refusal("piQueueFinish", "is not from this plugin",
                 [&] { pi.piQueueFinish(reinterpret_cast<pi_queue>(heap)); });
  expect_refusal("piQueueFinish", "is a pi_context from piContextCreate",
                 [&] { pi.piQueueFinish(reinterpret_cast<pi_queue>(context.get())); });
  context_handle other;
  queue_handle foreign;
  pi.piContextCreate(1, &device, other.out(pi));
  pi.piQueueCreate(other.get(), device, PI_QUEUE_DEFAULT, foreign.out(pi));
  const event_handle event = marker(foreign.get());
  const pi_event handle = event.get();
  expect_refusal("piEnqueueEventsWait", "in 'waits' is of another context",
                 [&] { pi.piEnqueueEventsWait(queue.get(), 1, &handle, nullptr); });
}

TEST_F(Validation, RefusesAnObjectAfterItsLastRelease) {
  const pi_event event = marker(queue.get()).detach();
  pi.piEventRetain(event);
  pi.piEventRelease(event);
  pi.piEventsWait(1, &event);
  pi.piEventRelease(event);
  const auto* const cause = "from piEnqueueEventsWait is used after its last piEventRelease";
  expect_refusal("piEventsWait", cause, [&] { pi.piEventsWait(1, &event); });
  expect_refusal("piEventRelease", cause, [&] { pi.piEventRelease(event); });

  backend.on.piEnqueueEventsWait = [&](auto, auto, auto, pi_event* reused) {
    *reused = event;
    return PI_SUCCESS;
  };
  EXPECT_EQ(marker(queue.get()).get(), event);
}

TEST_F(Validation, HandlesOfTwoTypesMayBeEqual) {
  backend.on.piEnqueueEventsWait = [](pi_queue on, auto, auto, pi_event* event) {
    *event = reinterpret_cast<pi_event>(on);
    return PI_SUCCESS;
  };
  marker(queue.get());
  EXPECT_NO_THROW(pi.piQueueFinish(queue.get()));
}

TEST_F(Validation, KeepsCopiesAndFillsWithinAllocations) {
  char* const memory = allocate(100);
  char host[200]{};
  const auto copy = [&](void* to, const void* from, std::size_t size) {
    pi.piextUSMEnqueueMemcpy(queue.get(), to, from, size, 0, nullptr, nullptr);
  };
  copy(memory + 10, host, 90);
  expect_refusal("piextUSMEnqueueMemcpy",
                 "'source' covers 91 bytes from offset 10 of an allocation of 100 bytes",
                 [&] { copy(host, memory + 10, 91); });
  expect_refusal("piextUSMEnqueueFill", "'destination' covers", [&] {
    pi.piextUSMEnqueueFill(queue.get(), memory, host, 4, SIZE_MAX / 4 + 2, 0, nullptr, nullptr);
  });
  pi_rect_copy rect{memory, 10, 50, host, 10, 50, {10, 5, 2}};
  pi.piextUSMEnqueueMemcpyRect(queue.get(), &rect, 0, nullptr, nullptr);
  ++rect.destination_slice_pitch;
  expect_refusal("piextUSMEnqueueMemcpyRect", "covers 101 bytes",
                 [&] { pi.piextUSMEnqueueMemcpyRect(queue.get(), &rect, 0, nullptr, nullptr); });
  pi.piextUSMFree(context.get(), memory);
  expect_refusal("piextUSMFree", "not the start of a live allocation",
                 [&] { pi.piextUSMFree(context.get(), memory); });
}

TEST_F(Validation, ALaterFailureHasThePluginsOwnMessage) {
  expect_refusal("piQueueFinish", "is null", [&] { pi.piQueueFinish(nullptr); });
  backend.failures["piQueueFinish"] = {PI_ERROR_INVALID_VALUE, "the driver says no"};
  EXPECT_TRUE(support::throws(sycl::errc::invalid, "the driver says no",
                              [&] { pi.piQueueFinish(queue.get()); }));
}

TEST_F(Validation, NamesLeaksByTheCallsThatMadeThem) {
  allocate(100);
  allocate(28);
  marker(queue.get()).detach();
  marker(queue.get());
  pi.keep_until_exit(context.get());
  pi.tear_down();
  EXPECT_EQ(
      findings(),
      "PISYCL_VALIDATE[mock]: piEnqueueEventsWait: leaked 1 x pi_event\n"
      "PISYCL_VALIDATE[mock]: piQueueCreate: leaked 1 x pi_queue\n"
      "PISYCL_VALIDATE[mock]: piextUSMDeviceAlloc: leaked 2 x allocation, 128 bytes in all\n");
}

} // namespace
