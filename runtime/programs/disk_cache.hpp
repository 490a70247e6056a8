#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sycl::detail {

/// Values by key, in a folder that any number of threads and processes share.
///
/// The values are executable code, so only a folder that no other user can write is used, and each
/// value has a checksum. No failure is reported as an error: it only makes a later load miss.
class disk_cache {
public:
  using key = std::array<std::uint64_t, 2>;

  /// Keeps its files in a private folder below `directory`, which it creates on the first store.
  /// It does nothing if `directory` is empty. A `max_size` of 0 means no limit.
  disk_cache(const std::string& directory, std::uint64_t max_size, bool trace = false);

  bool is_enabled() const { return !folder_.empty(); }
  std::optional<std::string> load(const key& name) const;

  /// Readers see all of `value` or none. Past the size limit, the least recently used values go.
  void store(const key& name, std::string_view value) const;

private:
  class file;
  file open_folder() const;
  void account(const file& folder, std::uint64_t size) const;
  std::uint64_t evict(const file& folder, std::uint64_t goal) const;
  void trace(std::string_view event, std::string_view name = {}) const;

  std::string folder_;
  std::uint64_t max_size_;
  bool trace_;
};

} // namespace sycl::detail
