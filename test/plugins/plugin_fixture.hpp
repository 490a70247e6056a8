#pragma once

#include "plugin/discovery.hpp"

#include <support/errors.hpp>

#include <gmock/gmock.h>

#include <span>

using namespace sycl::detail;
using support::throws;
using sycl::errc;

struct test_device {
  const plugin* owner;
  found_device device;

  friend void PrintTo(const test_device& self, std::ostream* out) {
    *out << self.device.label.backend << '_' << self.device.label.number;
  }
};

/// The selected devices of one backend.
inline std::vector<test_device> devices_of(std::string_view backend) {
  std::vector<test_device> all;
  for (const auto& platform : discover().platforms)
    for (const auto& device : platform.devices)
      if (device.label.backend == backend) all.push_back({platform.owner, device});
  return all;
}

/// A context and a queue on one device.
struct plugin_fixture : testing::TestWithParam<test_device> {
  plugin_fixture() {
    pi.piContextCreate(1, &device, context.out(pi));
    queue = make_queue();
  }

  queue_handle make_queue(pi_queue_flags flags = PI_QUEUE_DEFAULT) const {
    queue_handle made;
    pi.piQueueCreate(context.get(), device, flags, made.out(pi));
    return made;
  }

  void finish() const { pi.piQueueFinish(queue.get()); }

  void wait(const event_handle& event) const {
    const pi_event handle = event.get();
    pi.piEventsWait(1, &handle);
  }

  pi_event_status status(const event_handle& event) const {
    return pi_event_status(pi.number(event.get(), PI_EVENT_INFO_STATUS));
  }

  const plugin& pi = *GetParam().owner;
  const pi_device device = GetParam().device.handle;
  context_handle context;
  queue_handle queue;
};
