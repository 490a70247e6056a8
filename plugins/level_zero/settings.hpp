// The SYCL_PI_LEVEL_ZERO_ variables, described in docs/level_zero.md.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

namespace pi::ze {

enum class event_scope : std::uint8_t { host, proxy_on_demand, proxy_per_batch };
enum class memory_kind : std::uint8_t { host, device, shared, read_only_shared };

constexpr bool is_shared(memory_kind kind) {
  return kind == memory_kind::shared || kind == memory_kind::read_only_shared;
}

struct settings {
  /// What is not given is left to the plugin.
  struct pool {
    std::optional<std::size_t> max_pooled_size;
    std::optional<std::size_t> capacity;
    std::optional<std::size_t> min_slab_size;
  };

  /// `variable` is like getenv. Throws if a value is malformed.
  static settings read(const std::function<const char*(const char*)>& variable);

  bool is_immediate = false;
  bool is_single_thread = false;
  /// 0 adapts.
  std::uint32_t batch_size = 0;
  std::uint32_t copy_batch_size = 0;
  event_scope scope = event_scope::host;
  /// The copy engines to use, counted over all of a device's groups. The end is not one of them.
  std::uint64_t first_copy_engine = 0;
  std::uint64_t end_copy_engine = UINT64_MAX;
  bool has_pool = true;
  std::optional<std::size_t> max_pool_size;
  std::array<pool, 4> pools; ///< By memory_kind.
};

} // namespace pi::ze
