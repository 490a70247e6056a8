#pragma once

#include <sycl/sycl.hpp>

namespace bench {

/// Without this a reduction would add to the previous result.
const sycl::property::reduction::initialize_to_identity from_scratch;

/// An in-order queue on the default device.
inline sycl::queue& queue() {
  static sycl::queue instance{sycl::property::queue::in_order()};
  return instance;
}

/// A second queue on that device. device::wait does not cover it.
inline sycl::queue& out_of_order_queue() {
  static sycl::queue instance{queue().get_context(), queue().get_device()};
  return instance;
}

} // namespace bench
