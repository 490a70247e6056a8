#pragma once

#include "scheduler/buffer_storage.hpp"

#include <sycl/detail/image_layout.hpp>

namespace sycl::detail {

/// What the copies of a buffer or a sub-buffer share, reinterpreted ones included. Commands own
/// only the storage, so the end of this is the end of the buffer: it waits and writes back.
class buffer_impl final : public counted {
public:
  buffer_impl(ref<buffer_storage> memory, property_list props);
  buffer_impl(ref<buffer_impl> whole, region part);
  ~buffer_impl() override;

  /// What a command that touches `part` of this buffer's own bytes does to the storage.
  buffer_use use_of(region part) const;
  void set_final_data(ref<final_data> destination);
  void set_write_back(bool enabled);

  /// Starts to copy to the host what the destructors of live buffers will need, since the drivers
  /// stop before the last static object is destroyed.
  static void fetch_all_written_back() noexcept;

  const ref<buffer_storage> storage;
  const ref<buffer_impl> parent;
  const region bytes; ///< Within the storage.
  const property_list properties;

private:
  /// Whether the program can see the memory that the buffer was made with.
  bool has_visible_origin() const;
  bool writes_back_to_origin() const;
  bool writes_back_elsewhere() const { return write_back_ && final_data_; }
  /// Where the content is wanted at the end, if anywhere. Needs the storage's lock.
  std::optional<memory_id> final_memory() const;
  void write_back();
  void note_policy();

  bool write_back_ = true;
  bool is_redirected_ = false;
  ref<final_data> final_data_;
};

image_format format_of(const pi_image_desc& desc);

/// Makes `use` on the host for as long as the result lives, and waits until it may start.
/// `use.memory` is chosen here unless `memory` is given. Gives the storage's address there.
std::byte* acquire_on_host(buffer_storage& storage, buffer_use use, std::optional<host_hold>& hold,
                           std::optional<memory_id> memory = {});

} // namespace sycl::detail
