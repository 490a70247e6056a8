#pragma once

#include "level_zero/device.hpp"
#include "level_zero/settings.hpp"

#include <atomic>
#include <mutex>
#include <set>

/// One driver.
struct pi_platform_t {
  pi_platform_t(ze_driver_handle_t native, const pi::ze::settings& settings);
  /// Destroys the contexts that were never released, which ends their threads.
  ~pi_platform_t();

  bool has_extension(const char* name) const { return extensions.contains(name); }
  /// Whether a command may stay in an open batch after the call that enqueues it.
  bool may_batch() const { return may_batch_; }
  /// For good. When it returns, no thread submits commands that were enqueued before.
  void stop_batching();
  void add(pi_context context);
  void remove(pi_context context);
  /// Calls `visit` for each live context, none of which ends meanwhile.
  void for_each_context(const std::function<void(pi_context_t&)>& visit);

  const ze_driver_handle_t native;
  const pi::ze::settings settings;
  ze_api_version_t api_version{};
  std::uint32_t driver_number = 0;
  std::string driver_version;
  std::set<std::string, std::less<>> extensions;
  pi::ze::device_list devices;

private:
  std::atomic<bool> may_batch_ = !settings.is_single_thread;
  std::once_flag batching_stopped_;
  std::mutex mutex_;
  std::set<pi_context> contexts_;
};
