// Images in the texture units.
#include "common/entry_points.hpp"
#include "gpu/event.hpp"

using namespace pi::gpu;

struct pi_mem_t : pi::ref_counted<pi_mem_t> {
  /// Needs the device current.
  pi_mem_t(pi_context context, pi_device_t& device, const pi_image_desc& desc)
      : context(context), device(device), image(driver::create_image(desc)) {}
  ~pi_mem_t() {
    const auto current = device.make_current();
    driver::destroy(image);
  }

  const pi::ref<pi_context_t> context;
  pi_device_t& device;
  const driver::image image;
};

void pi::entry::piMemImageCreate(pi_context context, pi_device device, const pi_image_desc* desc,
                                 pi_mem* image, uint64_t* kernel_handle) {
  const auto current = context->member(device).make_current();
  *image = new pi_mem_t(context, *device, *desc);
  *kernel_handle = (*image)->image.handle;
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
