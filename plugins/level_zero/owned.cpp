#include "level_zero/owned.hpp"

#include <mutex>
#include <ranges>
#include <utility>

namespace pi::ze {
namespace {

struct ledger {
  std::mutex mutex;
  std::list<std::function<void()>> destroyers;
};

ledger& the_ledger() {
  static auto* const instance = new ledger;
  return *instance;
}

} // namespace

ledger_entry enter_in_ledger(std::function<void()> destroy) {
  auto& [mutex, destroyers] = the_ledger();
  const std::lock_guard lock(mutex);
  return {destroyers.insert(destroyers.end(), std::move(destroy))};
}

void ledger_entry::operator()(const void* /*handle*/) const {
  auto& [mutex, destroyers] = the_ledger();
  std::unique_lock lock(mutex);
  const std::function<void()> destroy = std::move(*place);
  destroyers.erase(place);
  lock.unlock();
  if (destroy) destroy();
}

void destroy_all_objects() {
  auto& [mutex, destroyers] = the_ledger();
  const std::lock_guard lock(mutex);
  for (std::function<void()>& each : std::views::reverse(destroyers))
    if (each) std::exchange(each, nullptr)();
}

} // namespace pi::ze
