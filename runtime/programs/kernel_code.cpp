#include "programs/kernel_code.hpp"

#include "programs/digest.hpp"
#include "programs/image_reader.hpp"
#include "programs/image_registry.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <span>

namespace sycl::detail {
namespace {

/// Gathers the binary of a kernel and, depth first, those of the functions that it imports.
class gatherer {
public:
  explicit gatherer(kernel_code& code) : code_(code) {}

  void add(const pi_image& image, const pi_image_symbol& symbol) {
    const image_reader reader(image);
    code_.aspects |= reader.integer(symbol, PI_PROPERTY_USED_ASPECTS).value_or(0);
    if (reader.integer(symbol, PI_PROPERTY_BUFFER_POINTERS) == 1)
      code_.takes_buffer_pointers = true;
    if (reader.integer(symbol, PI_PROPERTY_INDEPENDENT) != 1) code_.is_independent = false;
    for (const auto name : split(reader.bytes(symbol, PI_PROPERTY_CONSTANTS).value_or(""), '\0')) {
      const auto place = std::ranges::lower_bound(code_.constants, name);
      if (!name.empty() && (place == code_.constants.end() || *place != name))
        code_.constants.emplace(place, name);
    }
    const auto binary = reader.binary_at(symbol.binary);
    code_.binaries.emplace_back(binary.content);
    code_.hash = digest_of(code_.hash, binary.hash);
    for (const std::string_view name : binary.imports) add_import(image, name);
  }

private:
  void add_import(const pi_image& importer, std::string_view name) {
    const auto [place, is_new] = is_complete_.emplace(name, false);
    if (!is_new && !place->second)
      throw_error(errc::build, code_.description, " calls '", name, "' recursively");
    if (!is_new) return;

    const std::span imports(importer.imports, importer.num_imports);
    const auto found = std::ranges::lower_bound(
        imports, name, {}, [](const pi_image_import& i) { return std::string_view(i.name); });
    const bool is_linked = found != imports.end() && found->name == name && found->image;
    const auto symbol = is_linked ? image_reader(*found->image).find_symbol(name) : std::nullopt;
    if (!symbol)
      throw_error(errc::build, code_.description, " calls the SYCL_EXTERNAL function '", name,
                  "', which no device image defines");
    add(*found->image, *symbol);
    place->second = true;
  }

  kernel_code& code_;
  std::map<std::string_view, bool> is_complete_;
};

kernel_code read_code(const kernel_record& record) {
  if (!record.image)
    throw_error(errc::kernel_not_supported,
                "this kernel has no device code: compile its source file with sycl++");
  const image_reader image(*record.image);
  const auto symbol = image.find_symbol(record.entry);
  if (!symbol)
    throw_error(errc::kernel_not_supported, "the device image lacks the kernel ", record.entry);

  kernel_code code;
  code.entry = image.string(*symbol, PI_PROPERTY_ENTRY).value_or(record.entry);
  code.description = "kernel";
  if (const auto name = image.string(*symbol, PI_PROPERTY_NAME))
    code.description += concat(" '", *name, "'");
  if (const auto location = image.string(*symbol, PI_PROPERTY_LOCATION))
    code.description += concat(" (", *location, ")");

  const auto sizes = image.bytes(*symbol, PI_PROPERTY_REQD_WORK_GROUP_SIZE).value_or("");
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= sizes.size(); at += sizeof(std::uint64_t))
    std::memcpy(&code.required_work_group_size.emplace_back(), &sizes[at], sizeof(std::uint64_t));
  code.required_sub_group_size =
      image.integer(*symbol, PI_PROPERTY_REQD_SUB_GROUP_SIZE).value_or(0);

  code.aspects = image.integer(*symbol, PI_PROPERTY_DEVICE_HAS).value_or(0);

  code.hash = digest_of(code.entry);
  gatherer(code).add(*record.image, *symbol);
  return code;
}

const kernel_code& intern(kernel_code code) {
  struct table {
    std::mutex mutex;
    std::map<digest, kernel_code> codes;
  };
  static auto* const known = new table; // Never destroyed: static destructors may launch kernels.

  digest key = digest_of(code.hash, code.description, code.required_sub_group_size, code.aspects);
  for (const std::uint64_t size : code.required_work_group_size) key = digest_of(key, size);
  const std::scoped_lock lock(known->mutex);
  code.index = known->codes.size();
  return known->codes.try_emplace(key, std::move(code)).first->second;
}

/// The kernels of `image` whose PI_PROPERTY_KERNEL satisfies `is_wanted`.
template <class Predicate>
std::vector<const kernel_code*> kernels_of(const pi_image& image, Predicate is_wanted) {
  std::vector<const kernel_code*> kernels;
  const image_reader reader(image);
  for (const pi_image_symbol& symbol : reader.symbols()) {
    const auto name = reader.string(symbol, PI_PROPERTY_KERNEL);
    if (!name || !is_wanted(*name)) continue;
    const std::string entry(reader.text(symbol.name));
    kernels.push_back(&intern(read_code({&image, entry.c_str(), nullptr})));
  }
  return kernels;
}

} // namespace

bool kernel_code::is_bitcode() const {
  return std::ranges::all_of(binaries, [](const std::string& binary) {
    return binary_format_of(binary) == PI_BINARY_LLVM_BITCODE;
  });
}

std::vector<const kernel_code*> all_kernels() {
  std::vector<const kernel_code*> all;
  for_each_image([&](const pi_image& image) {
    std::ranges::copy(kernels_of(image, [](auto) { return true; }), std::back_inserter(all));
  });
  std::ranges::sort(all, {}, &kernel_code::index);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

const kernel_code* find_kernel(const kernel_name& name) {
  std::vector<const kernel_code*> found;
  const auto search = [&](const pi_image& image) {
    if (found.empty()) found = kernels_of(image, [&](auto other) { return other == name.mangled; });
  };
  if (name.image) search(*name.image);
  for_each_image(search);
  return found.empty() ? nullptr : found.front();
}

const kernel_code& load_code(kernel_record& record) {
  if (settings::dump_images()) dump_new_images();
  const kernel_code& code = intern(read_code(record));
  __atomic_store_n(&record.code, &code, __ATOMIC_RELEASE);
  return code;
}

} // namespace sycl::detail
