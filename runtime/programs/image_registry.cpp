#include "programs/image_registry.hpp"

#include "programs/digest.hpp"
#include "programs/image_reader.hpp"
#include "scheduler/reclaimer.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <fstream>
#include <mutex>
#include <utility>
#include <vector>

namespace sycl::detail {
namespace {

struct registry {
  struct entry {
    const pi_image* image;
    bool is_dumped;
  };
  std::mutex mutex;
  std::vector<entry> entries;
};

/// Never destroyed: images leave after the static destructors have run.
registry& images() {
  static auto* const instance = new registry;
  return *instance;
}

const char* extension_of(std::string_view content) {
  switch (binary_format_of(content)) {
  case PI_BINARY_LLVM_BITCODE:
    return ".bc";
  case PI_BINARY_SPIRV:
    return ".spv";
  default:
    return ".bin";
  }
}

void dump(const image_reader& image) {
  for (std::size_t index = 0; index < image.binary_count(); ++index) {
    const auto binary = image.binary_at(index);
    const auto name = concat("sycl_", to_text(binary.hash), extension_of(binary.content));
    if (!(std::ofstream(name, std::ios::binary) << binary.content << std::flush))
      warn("SYCL_DUMP_IMAGES: cannot write " + name);
  }
}

} // namespace

void for_each_image(const std::function<void(const pi_image&)>& visit) {
  const std::scoped_lock lock(images().mutex);
  for (const auto& entry : images().entries) visit(*entry.image);
}

void dump_new_images() {
  const std::scoped_lock lock(images().mutex);
  for (auto& [image, is_dumped] : images().entries)
    if (!std::exchange(is_dumped, true)) dump(image_reader(*image));
}

} // namespace sycl::detail

void pisyclRegisterImage(const pi_image* image) {
  auto& images = sycl::detail::images();
  const std::scoped_lock lock(images.mutex);
  images.entries.push_back({image, false});
}

void pisyclUnregisterImage(const pi_image* image) {
  // What waits to be given back may run this library's deleters.
  sycl::detail::reclaimer::collect_all();
  auto& images = sycl::detail::images();
  const std::scoped_lock lock(images.mutex);
  // Images leave in the reverse order of their arrival, so the search is short.
  auto& entries = images.entries;
  const auto found = std::find_if(entries.rbegin(), entries.rend(),
                                  [&](const auto& entry) { return entry.image == image; });
  if (found != entries.rend()) entries.erase(std::next(found).base());
}
