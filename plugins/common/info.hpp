#pragma once

#include "common/error.hpp"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace pi {

/// Where an info query's answer goes: `const info_result answer{size, value, size_ret};`, then
/// `case PI_DEVICE_INFO_NAME: return answer(name);`. Throws if the caller's room is too small.
struct info_result {
  std::size_t size;
  void* value;
  std::size_t* size_ret;

  void operator()(std::uint64_t number) const;
  void operator()(std::initializer_list<std::uint64_t> numbers) const;
  void operator()(std::span<const std::uint64_t> numbers) const;
  void operator()(std::span<const std::byte> bytes) const;
  void operator()(std::string_view text) const;
  /// For a query that the plugin does not know.
  [[noreturn]] static void unknown(std::uint32_t name);
};

/// As PI_DEVICE_INFO_PCI_ADDRESS has it.
std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function);

/// Answers a query for a list, such as piDevicesGet.
template <class Handle>
void give_list(std::type_identity_t<std::span<const Handle>> all, std::uint32_t capacity,
               Handle* handles, std::uint32_t* count) {
  if (handles) std::copy_n(all.begin(), std::min<std::size_t>(capacity, all.size()), handles);
  if (count) *count = static_cast<std::uint32_t>(all.size());
}

} // namespace pi
