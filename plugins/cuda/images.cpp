// The adapter's arrays, textures and surfaces.
#include "common/error.hpp"
#include "cuda/libcuda.hpp"

#include <algorithm>

using namespace pi::cuda;

namespace pi::gpu::driver {
namespace {

CUarray native(array handle) { return std::bit_cast<CUarray>(handle); }

struct format {
  pi_channel_kind kind;
  std::uint32_t bits;
  CUarray_format native;
};
/// A texture decides whether unsigned channels read as integers or as fractions.
constexpr format formats[] = {{PI_CHANNEL_FLOAT, 16, CU_AD_FORMAT_HALF},
                              {PI_CHANNEL_FLOAT, 32, CU_AD_FORMAT_FLOAT},
                              {PI_CHANNEL_SINT, 8, CU_AD_FORMAT_SIGNED_INT8},
                              {PI_CHANNEL_SINT, 16, CU_AD_FORMAT_SIGNED_INT16},
                              {PI_CHANNEL_SINT, 32, CU_AD_FORMAT_SIGNED_INT32},
                              {PI_CHANNEL_UINT, 8, CU_AD_FORMAT_UNSIGNED_INT8},
                              {PI_CHANNEL_UINT, 16, CU_AD_FORMAT_UNSIGNED_INT16},
                              {PI_CHANNEL_UINT, 32, CU_AD_FORMAT_UNSIGNED_INT32},
                              {PI_CHANNEL_UNORM, 8, CU_AD_FORMAT_UNORM_INT8X4},
                              {PI_CHANNEL_UNORM, 16, CU_AD_FORMAT_UNORM_INT16X4}};

CUarray_format format_of(const pi_image_desc& desc) {
  const pi_channel_kind kind = desc.kind == PI_CHANNEL_UNORM ? PI_CHANNEL_UINT : desc.kind;
  for (const format& each : formats)
    if (each.kind == kind && each.bits == desc.channel_bits) return each.native;
  throw error(PI_ERROR_UNSUPPORTED, "the texture units have no such format");
}

CUDA_TEXTURE_DESC sampler_of(const pi_image_desc& desc) {
  constexpr CUaddress_mode modes[] = {CU_TR_ADDRESS_MODE_MIRROR, CU_TR_ADDRESS_MODE_WRAP,
                                      CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_BORDER};
  // A linear filter also reads along an axis that the image lacks, and would blend in its border.
  const auto mode = [&](std::uint32_t axis) {
    return axis < desc.dimensions ? modes[desc.addressing] : CU_TR_ADDRESS_MODE_CLAMP;
  };
  const bool is_integer = desc.kind == PI_CHANNEL_SINT || desc.kind == PI_CHANNEL_UINT;
  return {.addressMode = {mode(0), mode(1), mode(2)},
          .filterMode = desc.is_linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
          .flags = (is_integer ? CU_TRSF_READ_AS_INTEGER : 0U) |
                   (desc.is_normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0U)};
}

CUDA_MEMCPY3D whole(const pi_image_desc& desc) {
  return {.WidthInBytes = std::size_t{desc.extent[0]} * desc.channel_bits / 2,
          .Height = desc.extent[1],
          .Depth = desc.extent[2]};
}

} // namespace

image create_image(const pi_image_desc& desc) {
  const CUDA_ARRAY3D_DESCRIPTOR shape{.Width = desc.extent[0],
                                      .Height = desc.dimensions > 1 ? desc.extent[1] : 0,
                                      .Depth = desc.dimensions > 2 ? desc.extent[2] : 0,
                                      .Format = format_of(desc),
                                      .NumChannels = 4,
                                      .Flags = desc.is_sampled ? 0U : CUDA_ARRAY3D_SURFACE_LDST};
  CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_ARRAY};
  CUresult result = api.cuArray3DCreate(&resource.res.array.hArray, &shape);
  if (result == CUDA_ERROR_INVALID_VALUE)
    throw error(PI_ERROR_UNSUPPORTED, "the image is too large for the texture units");
  check(result, "allocate an image");

  unsigned long long handle = 0;
  const CUDA_TEXTURE_DESC sampler = sampler_of(desc);
  result = desc.is_sampled ? api.cuTexObjectCreate(&handle, &resource, &sampler, nullptr)
                           : api.cuSurfObjectCreate(&handle, &resource);
  if (result != CUDA_SUCCESS) api.cuArrayDestroy(resource.res.array.hArray);
  check(result, "make a texture or surface");
  return {desc, std::bit_cast<array>(resource.res.array.hArray), handle};
}

pi_image_desc describe(array texels) {
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  check(api.cuArray3DGetDescriptor(&shape, native(texels)), "query the array");
  const auto* const found = std::ranges::find(formats, shape.Format, &format::native);
  if (found == std::end(formats) || shape.NumChannels != 4 ||
      (shape.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) != 0)
    throw error(PI_ERROR_UNSUPPORTED, "SYCL has no image with the array's format or layers");
  const auto side = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  return {.dimensions = shape.Depth != 0    ? 3U
                        : shape.Height != 0 ? 2U
                                            : 1U,
          .extent = {side(shape.Width), side(shape.Height), side(shape.Depth)},
          .kind = found->kind,
          .channel_bits = found->bits};
}

void destroy(const image& made) noexcept {
  (made.desc.is_sampled ? api.cuTexObjectDestroy
                        : api.cuSurfObjectDestroy)(made.handle.value_or(0));
  api.cuArrayDestroy(native(made.texels));
}

void write_image(stream on, const image& destination, const void* source) {
  CUDA_MEMCPY3D copy = whole(destination.desc);
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = source;
  copy.srcPitch = destination.desc.row_pitch;
  copy.srcHeight = destination.desc.slice_pitch / copy.srcPitch;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = native(destination.texels);
  check(api.cuMemcpy3DAsync(&copy, cuda::native(on)), "copy to an image");
}

void read_image(stream on, const image& source, void* destination) {
  CUDA_MEMCPY3D copy = whole(source.desc);
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = native(source.texels);
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = destination;
  copy.dstPitch = source.desc.row_pitch;
  copy.dstHeight = source.desc.slice_pitch / copy.dstPitch;
  check(api.cuMemcpy3DAsync(&copy, cuda::native(on)), "copy from an image");
}

} // namespace pi::gpu::driver
