#include "plugin/layer_slots.hpp"

#include "support/error.hpp"
#include "trace/call.hpp"
#include "trace/call_trace.hpp"
#include "validation/validator.hpp"

#include <atomic>

namespace sycl::detail {
namespace {

std::atomic<bool> taken[layer_slot_count];

template <class... Args>
[[gnu::noinline]] pi_result through_layers(const layer_slot& slot, const entry_point& entry,
                                           pi_result (*function)(Args...), Args... args) {
  const void* const arguments[] = {&args...};
  const call made{entry, arguments};
  pi_result result = slot.checks ? slot.checks->before(made) : PI_SUCCESS;
  if (result == PI_SUCCESS) {
    result = function(args...);
    if (slot.checks) slot.checks->after(made, result);
  }
  if (slot.traces) trace_call(made, result);
  return result;
}

template <int Slot, auto Member, const entry_point& Entry, class... Args>
pi_result wrapper(Args... args) {
  return through_layers(layer_slots[Slot], Entry, layer_slots[Slot].below.*Member, args...);
}

} // namespace

layer_slot layer_slots[layer_slot_count];

int take_layer_slot() {
  for (int slot = 0; slot < layer_slot_count; ++slot)
    if (!taken[slot].exchange(true)) return slot;
  throw_error(errc::runtime, "at most ", layer_slot_count, " plugins can be loaded");
}

void free_layer_slot(int slot) noexcept { taken[slot] = false; }

pi_function_table layered_table(int slot) {
  pi_function_table table;
  with_constant_slot(slot, [&]<int Slot>() {
#define PI_ENTRY(name, need, ...) table.name = wrapper<Slot, &pi_function_table::name, entry::name>;
#include <pi/entry_points.def>
  });
  return table;
}

} // namespace sycl::detail
