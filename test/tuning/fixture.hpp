#pragma once

#include <support/shared_array.hpp>

#include <gmock/gmock.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace tuning_test {

using support::shared_array;
using testing::HasSubstr;
using testing::Not;

inline const sycl::property_list in_order{sycl::property::queue::in_order()};

/// A context reads the setting as it is made.
inline sycl::queue queue_with(const char* setting,
                              const sycl::property_list& properties = in_order) {
  setenv("PISYCL_OPTIMIZE", setting, 1);
  const sycl::device device;
  return sycl::queue(sycl::context(device), device, properties);
}

/// What `action` has the runtime report.
template <class Action>
std::string report_of(Action action) {
  testing::internal::CaptureStderr();
  action();
  return testing::internal::GetCapturedStderr();
}

inline int count_of(const std::string& word, const std::string& text) {
  int count = 0;
  for (auto at = text.find(word); at != text.npos; at = text.find(word, at + 1)) ++count;
  return count;
}

/// The limit only ends a test that would hang.
template <class Predicate>
bool eventually(Predicate holds) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

} // namespace tuning_test
