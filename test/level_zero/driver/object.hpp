// Handles, lifetimes, and the objects that every other one refers to.
#pragma once

#include "call.hpp"

#include <memory>
#include <vector>

namespace ze_test {

struct context;

/// What a handle names. A handle is a number that is never used again, so a dead one is known.
struct object : std::enable_shared_from_this<object> {
  virtual ~object() = default;

  void* handle = nullptr;
  /// The call that made it, or null for what the application does not destroy.
  const char* creator = nullptr;
  /// It must be destroyed after this one.
  std::shared_ptr<object> parent;
  context* home = nullptr;
  bool alive = true;
  int children = 0;
  /// Submitted commands and lists that refer to it and are not done.
  int uses = 0;
  /// Host threads that wait for it.
  int waiters = 0;
};

template <class T>
std::shared_ptr<T> share(T& value) {
  return std::static_pointer_cast<T>(value.shared_from_this());
}

/// Gives the object a handle, which it has until `destroy`.
void* publish(std::shared_ptr<object> made, object* parent, const char* creator = current_call());

template <class Handle>
void publish(Handle* out, std::shared_ptr<object> made, object* parent) {
  require_pointer(out);
  *out = static_cast<Handle>(publish(std::move(made), parent));
}

object* find_object(const void* handle);

template <class T>
T& get(const void* handle) {
  if (auto* found = dynamic_cast<T*>(find_object(handle))) return *found;
  if (!handle)
    throw failure{ZE_RESULT_ERROR_INVALID_NULL_HANDLE,
                  std::string("the handle of the ") + T::noun + " is null"};
  throw failure{ZE_RESULT_ERROR_INVALID_ARGUMENT,
                std::string("the handle of the ") + T::noun + " is dead or foreign"};
}

void require_idle(const object& target);
void require_same_context(const object& one, const object& other);
void destroy(object& target);

template <class T, class Handle>
void destroy_handle(Handle handle) {
  destroy(get<T>(handle));
}

struct driver final : object {
  static constexpr const char* noun = "driver";
};

struct device final : object {
  static constexpr const char* noun = "device";
  static constexpr uint64_t memory_size = uint64_t{8} << 30, max_allocation = uint64_t{4} << 30;
  static constexpr uint32_t max_group_size = 1024, local_memory = 64 << 10;
  static constexpr uint32_t max_group_count[3] = {UINT32_MAX, 65535, 65535};
  static constexpr uint32_t sub_group_sizes[3] = {8, 16, 32};
  static constexpr uint32_t max_arguments_size = 2048;
  static constexpr uint64_t tick_ns = 80;
  static constexpr uint32_t timestamp_bits = 36, kernel_timestamp_bits = 32;

  device* root = this;
  /// Its place among the root devices, or among the sub-devices of its root.
  uint32_t index = 0;
  std::vector<device*> sub_devices;
  /// Bytes, counted on the root.
  uint64_t allocated = 0;

  /// Whether what was made for this device may be used on `other`.
  bool covers(const device& other) const { return this == &other || this == other.root; }
  bool reaches(const device& peer) const { return root == peer.root || has("peer"); }
};

/// Devices with their sub-devices. With none, it stands for all.
struct device_set {
  device_set() = default;
  device_set(uint32_t count, const ze_device_handle_t* handles);
  bool covers(const device& other) const;

  std::vector<const device*> members;
};

struct context final : object {
  static constexpr const char* noun = "context";

  /// The device of that handle, which must be one of the context's.
  device& member(ze_device_handle_t device_handle) const;

  device_set devices;
  /// Submitted kernels with indirect access that are not done.
  int indirect_kernels = 0;
};

struct engine_group {
  bool computes;
  size_t max_fill_pattern;
  uint32_t queues;
};

/// Called once, by the first zeInit.
void make_devices();

/// The same on every device.
uint32_t engine_group_count();
const engine_group& engine_group_at(uint32_t ordinal);

/// The devices' clock, cut to `bits`.
uint64_t ticks(uint32_t bits);

} // namespace ze_test
