#include "common/usm_registry.hpp"

#include "common/error.hpp"

#include <cstdio>

namespace pi {
namespace {

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

[[noreturn]] void refuse_to_free(const void* pointer, const char* reason) {
  char text[32];
  std::snprintf(text, sizeof text, "%p", pointer);
  throw error(PI_ERROR_INVALID_VALUE, std::string("cannot free ") + text + ": " + reason);
}

} // namespace

void usm_registry::add(const entry& added) {
  const std::scoped_lock lock(mutex_);
  entries_.emplace(address_of(added.allocation.base), added);
}

usm_registry::entry usm_registry::remove(const void* pointer) {
  const std::scoped_lock lock(mutex_);
  const auto found = holder_of(address_of(pointer));
  if (found == entries_.end())
    refuse_to_free(pointer, "it is not a USM allocation of this context, or is already freed");
  if (found->second.allocation.base != pointer)
    refuse_to_free(pointer, "it points into an allocation, not at its start");
  const entry removed = found->second;
  entries_.erase(found);
  return removed;
}

pi_usm_allocation usm_registry::find(const void* pointer) const {
  const std::scoped_lock lock(mutex_);
  const auto found = holder_of(address_of(pointer));
  return found == entries_.end() ? pi_usm_allocation{} : found->second.allocation;
}

std::vector<usm_registry::entry> usm_registry::remove_all() {
  const std::scoped_lock lock(mutex_);
  std::vector<entry> all;
  all.reserve(entries_.size());
  for (const auto& [address, live] : entries_) all.push_back(live);
  entries_.clear();
  return all;
}

usm_registry::map::const_iterator usm_registry::holder_of(std::uintptr_t address) const {
  auto found = entries_.upper_bound(address);
  if (found == entries_.begin()) return entries_.end();
  --found;
  return address - found->first < found->second.allocation.size ? found : entries_.end();
}

} // namespace pi
