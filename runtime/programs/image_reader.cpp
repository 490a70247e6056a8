#include "programs/image_reader.hpp"

#include "support/error.hpp"

#include <cstring>

namespace sycl::detail {
namespace {

[[noreturn]] void throw_damaged(const char* symptom) {
  throw_error(errc::runtime, "a device image in this program is damaged: ", symptom);
}

template <class T>
std::size_t count_of(pi_image_span array) {
  return array.size / sizeof(T);
}

} // namespace

pi_binary_format binary_format_of(std::string_view content) {
  if (content.starts_with("BC\xc0\xde")) return PI_BINARY_LLVM_BITCODE;
  if (content.starts_with("\x03\x02\x23\x07")) return PI_BINARY_SPIRV;
  if (content.starts_with("\177ELF")) return PI_BINARY_HOST_ELF;
  // PTX has no magic number, but only comments may precede its .version directive.
  if (content.starts_with(".version ") ||
      (content.starts_with("//") && content.find("\n.version ") != std::string_view::npos))
    return PI_BINARY_PTX;
  return PI_BINARY_UNKNOWN;
}

image_reader::image_reader(std::string_view bytes) : bytes_(bytes) {
  if (!bytes.starts_with(PI_IMAGE_MAGIC)) throw_damaged("it lacks the magic number");
  header_ = element<pi_image_header>({0, sizeof header_}, 0);
  if (header_.version != PI_IMAGE_VERSION)
    throw_error(errc::runtime, "a device image in this program has version ", header_.version,
                ", but this runtime reads version ", PI_IMAGE_VERSION, ": update PiSYCL");
  if (header_.size != bytes.size()) throw_damaged("its size is wrong");
}

std::string_view image_reader::text(pi_image_span span) const {
  if (std::uint64_t{span.offset} + span.size > bytes_.size())
    throw_damaged("a part lies outside it");
  return bytes_.substr(span.offset, span.size);
}

template <class T>
T image_reader::element(pi_image_span array, std::size_t index) const {
  if (index >= count_of<T>(array)) throw_damaged("an index is out of range");
  T value;
  std::memcpy(&value, &text(array)[index * sizeof(T)], sizeof(T));
  return value;
}

std::optional<pi_image_symbol> image_reader::find_symbol(std::string_view name) const {
  std::size_t low = 0;
  std::size_t high = count_of<pi_image_symbol>(header_.symbols);
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const auto symbol = element<pi_image_symbol>(header_.symbols, middle);
    const int order = text(symbol.name).compare(name);
    if (order == 0) return symbol;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return std::nullopt;
}

std::vector<pi_image_symbol> image_reader::symbols() const {
  std::vector<pi_image_symbol> all;
  for (std::size_t i = 0; i < count_of<pi_image_symbol>(header_.symbols); ++i)
    all.push_back(element<pi_image_symbol>(header_.symbols, i));
  return all;
}

std::size_t image_reader::binary_count() const {
  return count_of<pi_image_binary>(header_.binaries);
}

image_reader::binary image_reader::binary_at(std::size_t index) const {
  const auto stored = element<pi_image_binary>(header_.binaries, index);
  binary result{text(stored.content), std::to_array(stored.hash), {}};
  for (std::size_t i = 0; i < count_of<pi_image_span>(stored.imports); ++i)
    result.imports.push_back(text(element<pi_image_span>(stored.imports, i)));
  return result;
}

std::optional<std::string_view> image_reader::property(const pi_image_symbol& symbol,
                                                       std::string_view name,
                                                       std::uint32_t type) const {
  for (std::size_t i = 0; i < count_of<pi_image_property>(symbol.properties); ++i) {
    const auto stored = element<pi_image_property>(symbol.properties, i);
    if (stored.type == type && text(stored.name) == name) return text(stored.value);
  }
  return std::nullopt;
}

std::optional<std::int64_t> image_reader::integer(const pi_image_symbol& symbol,
                                                  std::string_view name) const {
  const auto stored = property(symbol, name, PI_PROPERTY_INTEGER);
  if (!stored) return std::nullopt;
  std::int64_t value = 0;
  if (stored->size() != sizeof value) throw_damaged("an integer has the wrong size");
  std::memcpy(&value, stored->data(), sizeof value);
  return value;
}

std::optional<std::string_view> image_reader::string(const pi_image_symbol& symbol,
                                                     std::string_view name) const {
  return property(symbol, name, PI_PROPERTY_STRING);
}

std::optional<std::string_view> image_reader::bytes(const pi_image_symbol& symbol,
                                                    std::string_view name) const {
  return property(symbol, name, PI_PROPERTY_BYTES);
}

} // namespace sycl::detail
