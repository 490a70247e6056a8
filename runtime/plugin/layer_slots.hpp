// A C function pointer carries no state, so a wrapper cannot be told which plugin it wraps. Each
// wrapper is therefore compiled once for each slot, and a slot holds the table below it.
#pragma once

#include <pi/pi.h>

#include <utility>

namespace sycl::detail {

inline constexpr int layer_slot_count = 16;

/// The table that the wrappers of each slot call.
extern pi_function_table wrapped_tables[layer_slot_count];

/// Throws errc::runtime if all are taken.
int take_layer_slot();
void free_layer_slot(int slot) noexcept;

/// Calls `action.operator()<slot>()`.
template <class Action>
void with_constant_slot(int slot, Action action) {
  [&]<int... Slots>(std::integer_sequence<int, Slots...>) {
    ((slot == Slots ? action.template operator()<Slots>() : void()), ...);
  }(std::make_integer_sequence<int, layer_slot_count>());
}

} // namespace sycl::detail
