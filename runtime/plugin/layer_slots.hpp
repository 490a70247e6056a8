// A C function pointer carries no state, so a wrapper cannot be told which plugin it wraps. Each
// wrapper is therefore compiled once for each slot, and a slot holds the table below it.
#pragma once

#include <pi/pi.h>

#include <utility>

namespace sycl::detail {

class validator;

inline constexpr int layer_slot_count = 16;

struct layer_slot {
  pi_function_table below;
  bool traces;
  /// Null if calls are not validated.
  validator* checks;
};
extern layer_slot layer_slots[layer_slot_count];

/// Throws errc::runtime if all are taken.
int take_layer_slot();
void free_layer_slot(int slot) noexcept;

/// Entries that call those below the slot, through its layers.
pi_function_table layered_table(int slot);

/// Calls `action.operator()<slot>()`.
template <class Action>
void with_constant_slot(int slot, Action action) {
  [&]<int... Slots>(std::integer_sequence<int, Slots...>) {
    ((slot == Slots ? action.template operator()<Slots>() : void()), ...);
  }(std::make_integer_sequence<int, layer_slot_count>());
}

} // namespace sycl::detail
