// The driver's buffers and images, which only interop uses.
#include "common/entry_points.hpp"
#include "common/image.hpp"
#include "opencl/program.hpp"
#include "opencl/queue.hpp"

using namespace pi::opencl;

struct pi_mem_t : pi::ref_counted<pi_mem_t> {
  pi_mem_t(pi_context context, mem_ref handle, const pi_image_desc& desc)
      : context(context), handle(std::move(handle)), desc(desc) {}

  const pi::ref<pi_context_t> context;
  const mem_ref handle;
  const pi_image_desc desc;
};

namespace {

struct channel_type {
  cl_channel_type native;
  pi_channel_kind kind;
  std::uint32_t bits;
};
constexpr channel_type channel_types[] = {
    {CL_UNORM_INT8, PI_CHANNEL_UNORM, 8},     {CL_UNORM_INT16, PI_CHANNEL_UNORM, 16},
    {CL_SIGNED_INT8, PI_CHANNEL_SINT, 8},     {CL_SIGNED_INT16, PI_CHANNEL_SINT, 16},
    {CL_SIGNED_INT32, PI_CHANNEL_SINT, 32},   {CL_UNSIGNED_INT8, PI_CHANNEL_UINT, 8},
    {CL_UNSIGNED_INT16, PI_CHANNEL_UINT, 16}, {CL_UNSIGNED_INT32, PI_CHANNEL_UINT, 32},
    {CL_HALF_FLOAT, PI_CHANNEL_FLOAT, 16},    {CL_FLOAT, PI_CHANNEL_FLOAT, 32}};

pi_image_desc describe(cl_mem memory) {
  const auto type = value_of<cl_mem_object_type>(api.clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (type == CL_MEM_OBJECT_BUFFER)
    return {.slice_pitch = value_of<std::size_t>(api.clGetMemObjectInfo, memory, CL_MEM_SIZE)};
  const std::uint32_t dimensions =
      type == CL_MEM_OBJECT_IMAGE3D                                           ? 3
      : type == CL_MEM_OBJECT_IMAGE2D                                         ? 2
      : type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 1
                                                                              : 0;
  const auto format = value_of<cl_image_format>(api.clGetImageInfo, memory, CL_IMAGE_FORMAT);
  const auto* const channel =
      std::ranges::find(channel_types, format.image_channel_data_type, &channel_type::native);
  const bool is_bgra =
      format.image_channel_order == CL_BGRA && format.image_channel_data_type == CL_UNORM_INT8;
  if (dimensions == 0 || channel == std::end(channel_types) ||
      (format.image_channel_order != CL_RGBA && !is_bgra))
    throw pi::error(PI_ERROR_UNSUPPORTED,
                    "SYCL has no image with the format or the layers of the native one");
  const auto side = [&](cl_image_info name) {
    return static_cast<std::uint32_t>(value_of<std::size_t>(api.clGetImageInfo, memory, name));
  };
  return pi::without_padding(
      {.dimensions = dimensions,
       .extent = {side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), side(CL_IMAGE_DEPTH)},
       .kind = channel->kind,
       .channel_bits = channel->bits,
       .is_bgra = is_bgra});
}

template <class OnBuffer, class OnImage, class Pointer>
void copy_whole(command&& work, const pi_mem_t& memory, OnBuffer on_buffer, OnImage on_image,
                Pointer host) {
  const pi_image_desc& desc = memory.desc;
  const std::size_t origin[3] = {};
  const std::size_t region[] = {desc.extent[0], desc.extent[1], desc.extent[2]};
  if (desc.dimensions == 0)
    work.add("copy a native buffer", on_buffer, cl_mem{memory.handle}, CL_FALSE, 0,
             desc.slice_pitch, host);
  else
    work.add("copy a native image", on_image, cl_mem{memory.handle}, CL_FALSE, +origin, +region, 0,
             0, host);
  work.submit();
}

} // namespace

void pi::entry::piextMemCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                               pi_image_desc* desc, pi_mem* memory) {
  mem_ref given = mem_ref::shared(handle);
  require_owner(*context,
                value_of<cl_context>(api.clGetMemObjectInfo, cl_mem{given}, CL_MEM_CONTEXT));
  *desc = describe(given);
  *memory = new pi_mem_t(context, std::move(given), *desc);
}

void pi::entry::piextMemCreateWithUSM(pi_context context, void* pointer, size_t size,
                                      pi_mem* memory) {
  const auto place = context->allocations.locate(pointer);
  if (!place) throw error(PI_ERROR_INVALID_VALUE, "the memory is not USM of the context");
  const cl_buffer_region part{place->offset, size};
  const cl_mem whole = context->allocations.buffer_over(place->base);
  if (!whole) throw error(PI_ERROR_UNSUPPORTED, "the driver makes no buffer over USM");
  mem_ref view = mem_ref::make("make a buffer over USM", api.clCreateSubBuffer, whole,
                               CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &part);
  context->keep_for(view, pointer);
  *memory = new pi_mem_t(context, std::move(view), {.slice_pitch = size});
}

void pi::entry::piextMemGetNativeHandle(pi_mem memory, uintptr_t* handle) {
  *handle = memory->handle.number();
}

PI_DEFINE_REFERENCE_COUNTING(Mem, pi_mem)

void pi::entry::piEnqueueMemImageWrite(pi_queue queue, pi_mem image, const void* source,
                                       uint32_t num_waits, const pi_event* waits, pi_event* event) {
  copy_whole({queue, num_waits, waits, event}, *image, api.clEnqueueWriteBuffer,
             api.clEnqueueWriteImage, source);
}

void pi::entry::piEnqueueMemImageRead(pi_queue queue, pi_mem image, void* destination,
                                      uint32_t num_waits, const pi_event* waits, pi_event* event) {
  copy_whole({queue, num_waits, waits, event}, *image, api.clEnqueueReadBuffer,
             api.clEnqueueReadImage, destination);
}
