// Buffers and images from the driver's. Memory with an address is used in place. Any other is
// copied in at the start, and back at the end.
#include "interop/native_handles.hpp"
#include "objects/buffer_impl.hpp"
#include "objects/queue_impl.hpp"
#include "scheduler/reclaimer.hpp"
#include "support/error.hpp"

namespace sycl::detail {
namespace {

struct adopted_memory {
  adopted_memory(backend of, native_handle handle, const context& target, int dimensions) {
    require_backend(of, target.get_backend());
    const context_impl& owner = *impl_of(target);
    owner.api().piextMemCreateWithNativeHandle(owner.native(), handle, &desc,
                                               memory.out(owner.api()));
    const auto name = [](std::int64_t count) {
      return count == 0 ? "a buffer" : concat("an image of ", count, " dimensions");
    };
    if (std::cmp_not_equal(desc.dimensions, dimensions))
      throw_error(errc::invalid, "the native memory is ", name(desc.dimensions), ", not ",
                  name(dimensions));
  }

  pi_image_desc desc{};
  mem_handle memory;
};

struct native_destination final : final_data {
  native_destination(mem_handle memory, queue carrier)
      : memory(std::move(memory)), carrier(std::move(carrier)) {}

  void write(const void* content) override {
    const image_copy copy{memory.get(), const_cast<void*>(content), false};
    event(submit(*impl_of(carrier)->lanes, {copy}, {})).wait();
  }

  mem_handle memory;
  queue carrier;
};

void copy_in_and_out(buffer_impl& buffer, const mem_handle& memory, const context& target,
                     const event& available) {
  const queue carrier(target, target.get_devices().front());
  buffer_storage& storage = *buffer.storage;
  storage.adopted = memory;
  buffer.set_final_data(new native_destination(memory, carrier));

  const buffer_requirement all[] = {
      {&storage, {storage.whole(), {0, storage.size()}, true, true, buffer_storage::own_host}}};
  node_list<tracked_event> dependencies;
  if (impl_of(available)) dependencies.emplace_back(impl_of(available));
  std::unique_lock lock(storage.mutex);
  const tracked_event copied =
      generate<buffer_storage>(all, dependencies, [&](const node_list<tracked_event>& earlier) {
        const image_copy copy{memory.get(), storage.address(buffer_storage::own_host), true};
        return tracked_event(submit(*impl_of(carrier)->lanes, {copy}, borrow(earlier)));
      });
  lock.unlock();
  reclaimer::run_after({copied.get()}, [memory] {});
}

} // namespace

std::pair<ref<buffer_impl>, std::size_t> buffer_from(backend of, native_handle handle,
                                                     const context& target, const event& available,
                                                     std::size_t element_size,
                                                     std::size_t alignment) {
  require_backend(of, target.get_backend());
  const context_impl& owner = *impl_of(target);
  if (!owner.api().offers("piextNativeMemGetAllocInfo")) {
    const adopted_memory given(of, handle, target, 0);
    const ref made = new buffer_impl(new buffer_storage(given.desc.slice_pitch, alignment, {}), {});
    copy_in_and_out(*made, given.memory, target, available);
    return {made, given.desc.slice_pitch / element_size};
  }

  pi_usm_allocation found{};
  owner.api().piextNativeMemGetAllocInfo(owner.native(), handle, &found);
  if (handle % alignment != 0)
    throw_error(errc::invalid, "the native memory is not aligned to ", alignment, " bytes");
  const std::size_t count = (to_handle(found.base) + found.size - handle) / element_size;
  const ref<buffer_storage> storage = new buffer_storage(count * element_size, alignment, {});
  device_impl* holder = nullptr;
  for (const device& each : owner.devices)
    if (holder == nullptr) holder = impl_of(each)->find(found.device);
  const queue carrier(target, device(ref(holder)));
  storage->borrow_device_memory(from_handle<void*>(handle), *impl_of(carrier)->lanes,
                                impl_of(available).get());
  return {new buffer_impl(storage, {}), count};
}

native_image_shape shape_of_image(backend of, native_handle handle, const context& target,
                                  int dimensions) {
  const pi_image_desc desc = adopted_memory(of, handle, target, dimensions).desc;
  return {format_of(desc), {desc.extent[0], desc.extent[1], desc.extent[2]}};
}

void adopt_image(const ref<buffer_impl>& bytes, backend of, native_handle handle,
                 const context& target, int dimensions, const event& available) {
  copy_in_and_out(*bytes, adopted_memory(of, handle, target, dimensions).memory, target, available);
}

} // namespace sycl::detail
