// The edge of the driver. One lock guards all of its state, and every entry point runs under it.
#pragma once

#include <level_zero/ze_ddi.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>

namespace ze_test {

/// An object that outlives every static destructor, since those may still call the driver.
template <class T>
T& immortal() {
  static T& value = *new T;
  return value;
}

std::mutex& driver_lock();

/// Lets go of the driver's lock for slow work.
struct unlocked {
  unlocked() { driver_lock().unlock(); }
  unlocked(const unlocked&) = delete;
  ~unlocked() { driver_lock().lock(); }
};

/// The reference stays valid.
int64_t& counter(const char* name);

/// The environment variable as a number.
uint64_t setting(const char* name, uint64_t otherwise);

/// Whether ZE_TEST_DRIVER_WITHOUT leaves the devices this capability.
bool has(std::string_view capability);

/// The entry point that this thread is in.
const char* current_call();

void report(const char* call, std::string_view rule);

/// Ends the call with `result`. With a rule it is a breach, and without one an honest failure.
struct failure {
  ze_result_t result;
  std::string rule;
};

inline void require(bool holds, const char* rule,
                    ze_result_t result = ZE_RESULT_ERROR_INVALID_ARGUMENT) {
  if (!holds) throw failure{result, rule};
}

inline void require_pointer(const void* pointer) {
  require(pointer, "a required pointer is null", ZE_RESULT_ERROR_INVALID_NULL_POINTER);
}

inline void require_at_most(uint32_t value, uint32_t last) {
  require(value <= last, "a flag or enumerator is unknown", ZE_RESULT_ERROR_INVALID_ENUMERATION);
}

template <class T>
T& required(T* pointer) {
  require_pointer(pointer);
  return *pointer;
}

template <class T, class Type>
T& typed(T* structure, Type stype) {
  require(required(structure).stype == stype, "a structure has the wrong stype");
  return *structure;
}

/// Checks a structure of properties, and zeroes all but its header.
template <class T, class Type>
T& cleared(T* structure, Type stype) {
  return *structure = T{stype, typed(structure, stype).pNext};
}

/// The structure of that type in a pNext chain, or null.
template <class T>
T* chained(void* next, ze_structure_type_t stype) {
  auto* link = static_cast<ze_base_properties_t*>(next);
  while (link && link->stype != stype) link = static_cast<ze_base_properties_t*>(link->pNext);
  return reinterpret_cast<T*>(link);
}

/// Answers a query for a count and an array, calling `fill(item, index)`.
template <class Count, class T>
void enumerate(Count* count, T* items, size_t total, auto fill) {
  const bool fills = required(count) != 0 && items;
  if (*count == 0 || *count > total || !items) *count = total;
  for (size_t i = 0; fills && i < *count; ++i) fill(items[i], i);
}

/// One call in progress. `exclusive` is null, or a handle that no other thread may be using so.
class call_scope {
public:
  call_scope(const char* name, const void* exclusive);
  call_scope(const call_scope&) = delete;
  ~call_scope();

  void require_alone() const;
  /// Reports the exception that is being handled.
  static ze_result_t result_of_exception();

private:
  const void* exclusive_;
  bool alone_ = true;
};

template <auto Function, bool Exclusive>
struct entry;

template <class Result, class First, class... Rest, Result (*Function)(First, Rest...),
          bool Exclusive>
struct entry<Function, Exclusive> {
  static inline const char* name;
  static inline int64_t* calls;

  static ze_result_t call(First first, Rest... rest) {
    const void* exclusive = nullptr;
    if constexpr (Exclusive) exclusive = first;
    const call_scope scope(name, exclusive);
    ++*calls;
    try {
      scope.require_alone();
      if constexpr (std::is_void_v<Result>) {
        Function(first, rest...);
        return ZE_RESULT_SUCCESS;
      } else {
        return Function(first, rest...);
      }
    } catch (...) {
      return call_scope::result_of_exception();
    }
  }

  static auto named(const char* call_name) {
    const std::lock_guard lock(driver_lock());
    name = call_name;
    calls = &counter(name);
    return &call;
  }
};

} // namespace ze_test

/// Starts the function that fills the loader's `table` for one class of the API. A newer loader's
/// table is longer, and its further entries stay null.
#define ZE_TABLE(prefix, group, type)                                                              \
  static void fill_##prefix##group(type& table);                                                   \
  extern "C" __attribute__((visibility("default"))) ze_result_t prefix##Get##group##ProcAddrTable( \
      ze_api_version_t, type* table) {                                                             \
    if (!table) return ZE_RESULT_ERROR_INVALID_NULL_POINTER;                                       \
    fill_##prefix##group(*table);                                                                  \
    return ZE_RESULT_SUCCESS;                                                                      \
  }                                                                                                \
  static void fill_##prefix##group([[maybe_unused]] type& table)

/// An entry point that threads may call at once. Each needs a function of its own.
#define ZE_SHARED(group, name, function)                                                           \
  table.pfn##name = entry<function, false>::named(#group #name)
/// One that they may not call at once with the same first handle.
#define ZE_EXCLUSIVE(group, name, function)                                                        \
  table.pfn##name = entry<function, true>::named(#group #name)
