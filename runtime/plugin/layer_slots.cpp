#include "plugin/layer_slots.hpp"

#include "support/error.hpp"

#include <atomic>

namespace sycl::detail {
namespace {

std::atomic<bool> taken[layer_slot_count];

} // namespace

pi_function_table wrapped_tables[layer_slot_count];

int take_layer_slot() {
  for (int slot = 0; slot < layer_slot_count; ++slot)
    if (!taken[slot].exchange(true)) return slot;
  throw_error(errc::runtime, "at most ", layer_slot_count, " plugins can be loaded");
}

void free_layer_slot(int slot) noexcept { taken[slot] = false; }

} // namespace sycl::detail
