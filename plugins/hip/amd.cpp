// HIP on AMD's platform. There a context is a device, and the current one is the thread's device.
#include "common/error.hpp"
#include "hip/libhip.hpp"

#include <pi/elf.h>

#include <dlfcn.h>
#include <unistd.h>

#define PI_HIP_QUOTE(text) #text
/// The headers map some names to versioned symbols.
#define PI_HIP_EXPANDED(name) PI_HIP_QUOTE(name)

using namespace pi::hip;

namespace {

constexpr const char* library_name = "libamdhip64.so." PI_HIP_EXPANDED(HIP_VERSION_MAJOR);

constinit decltype(&hipRuntimeGetVersion) get_version = nullptr;
constinit decltype(&hipGetDeviceProperties) get_properties = nullptr;
constinit decltype(&hipGetErrorName) get_error_name = nullptr;
constinit decltype(&hipGetStreamDeviceId) get_stream_device = nullptr;

/// It is never closed, since it keeps threads and exit handlers.
void* open_library() {
  // Loading it takes long, which a machine without the kernel's driver is spared.
  const bool has_driver = access("/dev/kfd", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
  if (!has_driver && !dlsym(RTLD_DEFAULT, "hipInit"))
    throw pi::error(PI_ERROR_DEVICE_NOT_FOUND, "no AMD GPU driver: there is no /dev/kfd");
  if (void* const library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE))
    return library;
  throw pi::error(PI_ERROR_DEVICE_NOT_FOUND, std::string("no HIP runtime: ") + dlerror());
}

[[noreturn]] void no_textures() {
  throw pi::error(PI_ERROR_UNSUPPORTED, "kernels for AMD GPUs do not use the texture units");
}

} // namespace

namespace pi::hip::platform {

const char* const requirement = "the architecture gfx900 or a later one";

void open() {
  void* const library = open_library();
  const auto require = [&]<class Pointer>(Pointer& slot, const char* symbol) {
    slot = reinterpret_cast<Pointer>(dlsym(library, symbol));
    if (!slot)
      throw error(PI_ERROR_DEVICE_NOT_FOUND,
                  std::string("the HIP runtime is too old: ") + library_name + " has no " + symbol);
  };
#define PI_HIP_REQUIRE(name) require(api.name, PI_HIP_QUOTE(name));
  PI_HIP_FUNCTIONS(PI_HIP_REQUIRE)
  require(get_version, PI_HIP_EXPANDED(hipRuntimeGetVersion));
  require(get_properties, PI_HIP_EXPANDED(hipGetDeviceProperties));
  require(get_error_name, PI_HIP_EXPANDED(hipGetErrorName));
  require(get_stream_device, PI_HIP_EXPANDED(hipGetStreamDeviceId));
}

gpu::driver::platform_properties properties() {
  int version = 0;
  check(get_version(&version), "query the runtime");
  return {.name = "AMD HIP",
          .vendor = "AMD Corporation",
          .version = "HIP " + std::to_string(version / 10'000'000) + '.' +
                     std::to_string(version / 100'000 % 100),
          .vendor_id = 0x1002,
          .binary_format = PI_BINARY_AMDGPU};
}

bool complete(gpu::driver::device_properties& device) {
  hipDeviceProp_t all{};
  check(get_properties(&all, device.ordinal), "query the device");
  device.version = device.architecture = all.gcnArchName;
  if (device.name.empty()) device.name = "AMD " + device.architecture;
  // Where pages cannot migrate, managed memory stays on the host.
  device.features |= PI_FEATURE_USM_SHARED;
  return all.major >= 9;
}

const char* name_of(hipError_t result) { return get_error_name(result); }

void fail_with_cause(hipError_t /*result*/, const std::string& /*action*/) {}

void make_current(hipCtx_t context) noexcept {
  // hipCtxSetCurrent uses a thread-local stack, which is gone when the exit handlers run.
  hipCtx_t each = nullptr;
  for (int ordinal = 0; api.hipDevicePrimaryCtxRetain(&each, ordinal) == hipSuccess; ++ordinal) {
    api.hipDevicePrimaryCtxRelease(ordinal);
    if (each == context) return static_cast<void>(api.hipSetDevice(ordinal));
  }
}

void check_binary(std::string_view binary) {
  // The runtime takes no size, and reads as far as the headers say.
  Elf64_Ehdr header{};
  binary.copy(reinterpret_cast<char*>(&header), sizeof header);
  if (!pi_elf_is_complete(binary.data(), binary.size(), binary.size()) ||
      header.e_machine != EM_AMDGPU || header.e_shoff > binary.size() ||
      header.e_shnum > (binary.size() - header.e_shoff) / sizeof(Elf64_Shdr))
    throw error(PI_ERROR_INVALID_BINARY, "the binary is not a whole code object for an AMD GPU");
}

void prepare(gpu::driver::stream on, HIP_MEMCPY3D& copy) {
  copy.srcMemoryType = copy.dstMemoryType = hipMemoryTypeUnified;
  // HIP 5.2 makes such a copy at once, ahead of the stream's work.
  if (allocation_of(copy.srcDevice).empty() && allocation_of(copy.dstDevice).empty())
    gpu::driver::synchronize(on);
}

} // namespace pi::hip::platform

namespace pi::gpu::driver {

const char* const fill_binary = nullptr;

std::size_t printf_buffer_size() { return sizeof(pi_gpu_print_log::records); }

// The runtime pins large pageable memory where it is.
bool would_stage(const void* /*memory*/) { return false; }

context context_of(stream handle) {
  const int ordinal = get_stream_device(native(handle));
  if (ordinal < 0) throw error(PI_ERROR_INVALID_VALUE, "the native stream is not one of HIP's");
  const context owner = retain_context(ordinal);
  release_context(ordinal);
  return owner;
}

std::vector<std::string> function_names(module /*in*/) {
  throw error(PI_ERROR_UNSUPPORTED, "HIP does not list a module's kernels");
}

std::optional<std::vector<std::size_t>> parameter_sizes(function /*handle*/) { return {}; }

// Any kernel may have all of it.
void allow_local_memory(function /*handle*/, std::size_t /*size*/) {}

// The runtime keeps images in plain memory.
image create_image(const pi_image_desc& /*desc*/) { no_textures(); }
pi_image_desc describe(array /*texels*/) { no_textures(); }
void destroy(const image& /*made*/) noexcept {}
void write_image(stream /*on*/, const image& /*destination*/, const void* /*source*/) {
  no_textures();
}
void read_image(stream /*on*/, const image& /*source*/, void* /*destination*/) { no_textures(); }

} // namespace pi::gpu::driver
