#pragma once

#include <cstddef>
#include <utility>

namespace sycl::detail {

template <class Step, std::size_t... Index>
constexpr void unrolled([[maybe_unused]] const Step& step, std::index_sequence<Index...>) {
  (step(Index), ...);
}

/// Calls `step` with each number below `Count`, with no loop if that is small. An array that a loop
/// indexes stays in memory through the JIT's early passes, and so does all that it points to.
template <std::size_t Count, class Step>
constexpr void unrolled(const Step& step) {
  if constexpr (Count <= 16) {
    detail::unrolled(step, std::make_index_sequence<Count>());
  } else {
    for (std::size_t i = 0; i < Count; ++i) step(i);
  }
}

} // namespace sycl::detail
