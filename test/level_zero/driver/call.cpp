#include "call.hpp"

#include "ze_test_driver.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

namespace ze_test {
namespace {

thread_local const char* call_name = "";

struct counter_table {
  std::map<std::string, int64_t, std::less<>> values{
      {"commands.compute", 0}, {"commands.copy", 0}, {"work.compute", 0},
      {"work.copy", 0},        {"largest_list", 0},  {"largest_list.work", 0},
      {"allocations", 0},      {"objects", 0},       {"breaches", 0}};
};

/// The handles in exclusive calls. They have their own lock, so that a call counts as in progress
/// while it waits for the driver's.
struct claim_table {
  std::mutex lock;
  std::vector<const void*> handles;
};

} // namespace

std::mutex& driver_lock() { return immortal<std::mutex>(); }

int64_t& counter(const char* name) { return immortal<counter_table>().values[name]; }

uint64_t setting(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text && *text ? std::strtoull(text, nullptr, 10) : otherwise;
}

bool has(std::string_view capability) {
  const char* without = std::getenv("ZE_TEST_DRIVER_WITHOUT");
  return !without || std::string_view(without).find(capability) == std::string_view::npos;
}

const char* current_call() { return call_name; }

void report(const char* call, std::string_view rule) {
  ++counter("breaches");
  std::fprintf(stderr, "ZE_TEST_DRIVER: %s: %.*s\n", call, int(rule.size()), rule.data());
}

call_scope::call_scope(const char* name, const void* exclusive) : exclusive_(exclusive) {
  call_name = name;
  if (exclusive_) {
    auto& claims = immortal<claim_table>();
    const std::lock_guard lock(claims.lock);
    alone_ = std::ranges::count(claims.handles, exclusive_) == 0;
    if (alone_) claims.handles.push_back(exclusive_);
  }
  driver_lock().lock();
}

call_scope::~call_scope() {
  driver_lock().unlock();
  if (!exclusive_ || !alone_) return;
  auto& claims = immortal<claim_table>();
  const std::lock_guard lock(claims.lock);
  std::erase(claims.handles, exclusive_);
}

void call_scope::require_alone() const {
  require(alone_, "two threads use one handle at once in calls that are not thread-safe",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
}

ze_result_t call_scope::result_of_exception() {
  try {
    throw;
  } catch (const failure& failed) {
    if (!failed.rule.empty()) report(call_name, failed.rule);
    return failed.result;
  } catch (const std::bad_alloc&) {
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    report(call_name, error.what());
    return ZE_RESULT_ERROR_UNKNOWN;
  }
}

} // namespace ze_test

int64_t ze_test_driver_counter(const char* name) {
  const std::lock_guard lock(ze_test::driver_lock());
  const auto& values = ze_test::immortal<ze_test::counter_table>().values;
  const auto found = values.find(name ? name : "");
  return found == values.end() ? -1 : found->second;
}

void ze_test_driver_reset_counters() {
  const std::lock_guard lock(ze_test::driver_lock());
  for (auto& [name, value] : ze_test::immortal<ze_test::counter_table>().values)
    if (name != "allocations" && name != "objects") value = 0;
}
