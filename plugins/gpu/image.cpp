// Images in the texture units.
#include "common/image.hpp"
#include "common/entry_points.hpp"
#include "gpu/event.hpp"

#include <bit>

using namespace pi::gpu;

struct pi_mem_t : pi::ref_counted<pi_mem_t> {
  /// One with no handle for kernels is the program's own.
  pi_mem_t(pi_context context, device_context& device, const driver::image& image)
      : context(context), device(device), image(image) {}
  ~pi_mem_t() {
    const auto current = device.make_current();
    if (image.handle) driver::destroy(image);
  }

  const pi::ref<pi_context_t> context;
  device_context& device;
  const driver::image image;
};

void pi::entry::piMemImageCreate(pi_context context, pi_device device, const pi_image_desc* desc,
                                 pi_mem* image, uint64_t* kernel_handle) {
  const auto current = context->member(device).make_current();
  *image = new pi_mem_t(context, context->member(device), driver::create_image(*desc));
  *kernel_handle = (*image)->image.handle.value_or(0);
}

void pi::entry::piextMemCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                               pi_image_desc* desc, pi_mem* memory) {
  if (handle == 0) throw error(PI_ERROR_INVALID_VALUE, "the native image is null");
  device_context& device = context->member(context->only_device("image"));
  const auto current = device.make_current();
  const auto texels = std::bit_cast<driver::array>(handle);
  *desc = without_padding(driver::describe(texels));
  *memory = new pi_mem_t(context, device, {*desc, texels});
}

void pi::entry::piextMemGetNativeHandle(pi_mem memory, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(memory->image.texels);
}

PI_DEFINE_REFERENCE_COUNTING(Mem, pi_mem)

void pi::entry::piEnqueueMemImageWrite(pi_queue queue, pi_mem image, const void* source,
                                       uint32_t num_waits, const pi_event* waits, pi_event* event) {
  enqueue(queue, {num_waits, waits, event},
          [&](driver::stream stream) { driver::write_image(stream, image->image, source); });
}

void pi::entry::piEnqueueMemImageRead(pi_queue queue, pi_mem image, void* destination,
                                      uint32_t num_waits, const pi_event* waits, pi_event* event) {
  enqueue(queue, {num_waits, waits, event},
          [&](driver::stream stream) { driver::read_image(stream, image->image, destination); });
}
