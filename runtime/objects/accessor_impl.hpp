#pragma once

#include "objects/buffer_impl.hpp"
#include "objects/memory_layout.hpp"

#include <sycl/detail/buffer_access.hpp>

namespace sycl::detail {

/// What the copies of an accessor to a buffer share.
struct accessor_impl : accessor_state {
  accessor_impl(const buffer_impl& source, const element_box& box, access_mode mode, target to,
                const property_list& props);

  const ref<buffer_storage> storage;
  const strided_bytes layout;
  const std::size_t element_size;
  const target where;
  /// Of the buffer or sub-buffer, within the storage.
  const std::size_t buffer_start;
  /// Each command chooses the memory.
  buffer_use use;
};

} // namespace sycl::detail
