#pragma once

#include "../runtime/common.hpp"

#include <gmock/gmock.h>

namespace graph_test {

using namespace runtime_test;
using namespace sycl::ext::oneapi::experimental;
using property::node::depends_on;
using testing::Each;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

inline const sycl::property_list with_buffers{property::graph::assume_buffer_outlives_graph()};
inline const sycl::property_list updatable{property::graph::updatable()};

/// A command group that appends a decimal digit to a number, which so shows the order of commands.
inline auto append(int* number, int digit) {
  return [=](sycl::handler& cgh) { cgh.single_task([=] { *number = *number * 10 + digit; }); };
}

/// A command group that adds `amount` to the first `count` values.
inline auto add_to(int* values, std::size_t count, int amount) {
  return [=](sycl::handler& cgh) {
    cgh.parallel_for(count, [=](sycl::item<1> item) { values[item] += amount; });
  };
}

} // namespace graph_test
