#pragma once

#include <sycl/sycl.hpp>

namespace bench {

/// An in-order queue on the default device.
inline sycl::queue& queue() {
  static sycl::queue instance{sycl::property::queue::in_order()};
  return instance;
}

} // namespace bench
