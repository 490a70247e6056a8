#include "graph/recording.hpp"
#include "objects/command_group.hpp"
#include "support/error.hpp"

#include <sycl/local_accessor.hpp>

namespace sycl::detail {
namespace {

struct host_accessor_impl final : accessor_impl {
  host_accessor_impl(const ref<buffer_impl>& source, const element_box& box, access_mode mode,
                     const property_list& props)
      : accessor_impl(*source, box, mode, target::host_buffer, props), buffer(source) {
    recording::check_host_access(*storage);
    host_first = acquire_on_host(*storage, use, hold) + use.data.begin;
  }

  /// Its destructor would wait for `hold`, so it is kept until after that.
  ref<buffer_impl> buffer;
  std::optional<host_hold> hold;
};

} // namespace

accessor_impl::accessor_impl(const buffer_impl& source, const element_box& box, access_mode mode,
                             target to, const property_list& props)
    : accessor_state(props), storage(source.storage), layout(box), element_size(box.element_size),
      where(to), buffer_start(source.bytes.begin), use(source.use_of(layout.bounds())) {
  use.writes = mode != access_mode::read;
  // The gaps of a box that is not contiguous keep their content.
  use.discards = layout.is_contiguous() &&
                 (mode == access_mode::discard_write || mode == access_mode::discard_read_write ||
                  props.has_property<property::no_init>());
}

ref<accessor_state> open_access(const ref<buffer_impl>& source, const element_box& box,
                                access_mode mode, target where, handler* cgh,
                                const property_list& props) {
  check_within_array(box, "an accessor");
  if (mode == access_mode::read && props.has_property<property::no_init>())
    throw_error(errc::invalid, "a read-only accessor cannot have property::no_init");
  if (where == target::host_buffer) return new host_accessor_impl(source, box, mode, props);

  auto* const accessor = new accessor_impl(*source, box, mode, where, props);
  ref<accessor_state> owned = accessor;
  if (cgh != nullptr) group_of(*cgh).require(*accessor);
  return owned;
}

void open_local_access(local_slot& slot, handler& cgh, const element_box& box,
                       std::size_t alignment) {
  std::size_t size = box.element_size;
  for (const std::size_t factor : box.size)
    if (__builtin_mul_overflow(size, factor, &size)) size = SIZE_MAX;
  const std::size_t offset = group_of(cgh).reserve_local_memory(size, alignment);
  slot.offset = static_cast<std::uint32_t>(offset / local_memory_unit);
  static std::atomic<std::uint32_t> count = 0;
  slot.number = count.fetch_add(2, std::memory_order_relaxed) + 1; // Odd, so never 0.
}

} // namespace sycl::detail
