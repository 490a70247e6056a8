#pragma once

#include <sycl/exception.hpp>

#include <gtest/gtest.h>

#include <string_view>

namespace support {

/// Whether `action` throws a sycl::exception with `code` whose message contains `cause`.
///
///     EXPECT_TRUE(support::throws(sycl::errc::nd_range, "work-group size", [&] { ... }));
template <class Action>
testing::AssertionResult throws(sycl::errc code, std::string_view cause, Action action) {
  try {
    action();
  } catch (const sycl::exception& error) {
    if (error.code() == code && std::string_view(error.what()).find(cause) != cause.npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "threw " << error.code() << ": " << error.what();
  }
  return testing::AssertionFailure() << "threw nothing";
}

} // namespace support
