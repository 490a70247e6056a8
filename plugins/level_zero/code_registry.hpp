#pragma once

#include "level_zero/loader.hpp"

#include <list>
#include <mutex>
#include <variant>

namespace pi::ze {

/// Owns the modules and kernels of one context. The runtime never releases those of a default
/// context, and they must still go before the context does. Thread-safe.
class code_registry {
public:
  code_registry() = default;
  /// The newest first, so each kernel goes before its module.
  ~code_registry() {
    while (!all_.empty()) all_.pop_back();
  }

  /// The handle is destroyed with the last copy of the result, and then `parent` is let go.
  template <class Object>
  std::shared_ptr<Object> add(std::unique_ptr<Object, destroyer> handle,
                              std::shared_ptr<const void> parent = {}) {
    Object* const native = handle.get();
    std::unique_lock lock(mutex_);
    const auto place = all_.emplace(all_.end(), std::move(handle));
    lock.unlock();
    return {native, [this, place, parent = std::move(parent)](Object*) {
              const std::lock_guard lock(mutex_);
              all_.erase(place);
            }};
  }

private:
  std::mutex mutex_;
  std::list<std::variant<owned<ze_module_handle_t>, owned<ze_kernel_handle_t>>> all_;
};

} // namespace pi::ze
