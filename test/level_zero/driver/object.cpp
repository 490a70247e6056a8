#include "object.hpp"

#include <unistd.h>
#include <unordered_map>

namespace ze_test {
namespace {

struct registry {
  std::unordered_map<const void*, std::shared_ptr<object>> objects;
  /// No address in a process is this high, so no pointer passes for a handle.
  uintptr_t last_handle = uintptr_t{0x7e57} << 48;
  int64_t& live = counter("objects");
  pid_t process = getpid();
};

/// The library is never unloaded, so this runs after the application's static destructors.
[[gnu::destructor]] void report_leaks() {
  const auto& all = immortal<registry>();
  if (all.process != getpid()) return;
  const std::lock_guard lock(driver_lock());
  for (const auto& [handle, leaked] : all.objects)
    if (leaked->creator) report(leaked->creator, "what it made was never destroyed");
}

/// The process is noted before any fork.
[[gnu::constructor]] void make_registry() { immortal<registry>(); }

} // namespace

void* publish(std::shared_ptr<object> made, object* parent, const char* creator) {
  auto& all = immortal<registry>();
  void* handle = made->handle = reinterpret_cast<void*>(all.last_handle += 16);
  made->creator = creator;
  if (parent) {
    made->parent = parent->shared_from_this();
    made->home = parent->home;
    ++parent->children;
  }
  if (creator) ++all.live;
  all.objects.emplace(handle, std::move(made));
  return handle;
}

object* find_object(const void* handle) {
  const auto& objects = immortal<registry>().objects;
  const auto found = objects.find(handle);
  return found == objects.end() ? nullptr : found->second.get();
}

void require_idle(const object& target) {
  require(target.uses == 0, "it is in use by submitted commands that are not done",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
}

void require_same_context(const object& one, const object& other) {
  require(one.home == other.home, "the objects belong to different contexts");
}

void destroy(object& target) {
  require_idle(target);
  require(target.waiters == 0, "it is in use by a thread that waits for it",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  require(target.children == 0, "it is in use by objects made from it that are not destroyed",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  target.alive = false;
  if (target.parent) --target.parent->children;
  auto& all = immortal<registry>();
  --all.live;
  const void* handle = target.handle;
  all.objects.erase(handle);
}

device_set::device_set(uint32_t count, const ze_device_handle_t* handles) {
  if (count != 0) require_pointer(handles);
  for (uint32_t i = 0; i < count; ++i) members.push_back(&get<device>(handles[i]));
}

bool device_set::covers(const device& other) const {
  return members.empty() ||
         std::ranges::any_of(members, [&](const device* one) { return one->covers(other); });
}

device& context::member(ze_device_handle_t device_handle) const {
  auto& found = get<device>(device_handle);
  require(devices.covers(found), "the device is not one of the context's");
  return found;
}

} // namespace ze_test
