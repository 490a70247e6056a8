#include "common/info.hpp"

#include <cstdio>
#include <cstring>
#include <string>

namespace pi {
namespace {

void give(const info_result& result, const void* data, std::size_t size) {
  if (result.size_ret) *result.size_ret = size;
  if (!result.value) return;
  if (result.size < size)
    throw error(PI_ERROR_INVALID_VALUE, "the answer takes " + std::to_string(size) +
                                            " bytes, but there is room for " +
                                            std::to_string(result.size));
  std::memcpy(result.value, data, size);
}

} // namespace

void info_result::operator()(std::uint64_t number) const { give(*this, &number, sizeof number); }

void info_result::operator()(std::initializer_list<std::uint64_t> numbers) const {
  (*this)(std::span(numbers));
}

void info_result::operator()(std::span<const std::uint64_t> numbers) const {
  (*this)(std::as_bytes(numbers));
}

void info_result::operator()(std::span<const std::byte> bytes) const {
  give(*this, bytes.data(), bytes.size());
}

void info_result::operator()(std::string_view text) const {
  give(*this, std::string(text).c_str(), text.size() + 1);
}

std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", domain, bus, device, function);
  return text;
}

void info_result::unknown(std::uint32_t name) {
  throw error(PI_ERROR_UNSUPPORTED, "this plugin does not know query " + std::to_string(name));
}

} // namespace pi
