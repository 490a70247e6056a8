#pragma once

#include <support/errors.hpp>
#include <support/shared_array.hpp>
#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <condition_variable>
#include <numeric>

namespace runtime_test {

using support::shared_array;
using support::throws;
using sycl::errc;
using ints = std::vector<int>;

inline const sycl::property_list in_order{sycl::property::queue::in_order()};

inline ints iota(std::size_t size, int first = 0) {
  ints values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <int Dimensions, class Allocator>
ints content(sycl::buffer<int, Dimensions, Allocator>& buffer) {
  const sycl::host_accessor values(buffer, sycl::read_only);
  return {values.begin(), values.end()};
}

template <class Allocator>
sycl::event increment(sycl::queue& queue, sycl::buffer<int, 1, Allocator>& buffer) {
  return queue.submit([&](sycl::handler& cgh) {
    const sycl::accessor values(buffer, cgh);
    cgh.parallel_for(buffer.get_range(), [=](sycl::item<1> item) { ++values[item]; });
  });
}

inline const sycl::event no_event;

inline sycl::event increment(sycl::queue& queue, int* counter,
                             const sycl::event& after = no_event) {
  return queue.single_task(after, [=] { ++*counter; });
}

inline bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

/// A host task that lasts until `open`, or the end of the scope.
class gate {
public:
  explicit gate(sycl::queue& queue)
      : event(queue.submit([&](sycl::handler& cgh) {
          cgh.host_task([this] {
            std::unique_lock lock(mutex_);
            opened_.wait(lock, [&] { return is_open_; });
          });
        })) {}
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() {
    open();
    event.wait();
  }

  void open() {
    const std::lock_guard lock(mutex_);
    is_open_ = true;
    opened_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool is_open_ = false;

public:
  const sycl::event event;
};

} // namespace runtime_test
