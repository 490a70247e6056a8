// What the adapter does with kernels that HIP has no call for. pi_hip on NVIDIA's platform shares
// it.
#include "common/error.hpp"
#include "cuda/libcuda.hpp"

using namespace pi::cuda;

namespace pi::gpu::driver {

const char* const fill_binary = R"(
.version 8.1
.target sm_70
.address_size 64

.visible .entry fill(.param .u64 words, .param .u64 count, .param .u64 even, .param .u64 odd) {
  .reg .pred %is_even, %is_past;
  .reg .b32 %thread, %threads, %block, %blocks;
  .reg .b64 %base, %count, %even, %odd, %index, %stride, %parity, %value, %at;
  ld.param.u64 %base, [words];
  ld.param.u64 %count, [count];
  ld.param.u64 %even, [even];
  ld.param.u64 %odd, [odd];
  cvta.to.global.u64 %base, %base;
  mov.u32 %thread, %tid.x;
  mov.u32 %threads, %ntid.x;
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  cvt.u64.u32 %index, %thread;
  mad.wide.u32 %index, %block, %threads, %index;
  mul.wide.u32 %stride, %blocks, %threads;
next:
  .pragma "nounroll";
  setp.ge.u64 %is_past, %index, %count;
  @%is_past ret;
  and.b64 %parity, %index, 1;
  setp.eq.u64 %is_even, %parity, 0;
  selp.b64 %value, %even, %odd, %is_even;
  mad.lo.u64 %at, %index, 8, %base;
  st.global.b64 [%at], %value;
  add.u64 %index, %index, %stride;
  bra next;
}
)";

std::vector<std::string> function_names(module in) {
  if (!api.module_enumerate_functions)
    throw error(PI_ERROR_UNSUPPORTED, "the driver is too old to list a module's kernels");
  unsigned count = 0;
  check(api.module_get_function_count(&count, native(in)), "list the module's kernels");
  std::vector<CUfunction> all(count);
  if (count != 0)
    check(api.module_enumerate_functions(all.data(), count, native(in)),
          "list the module's kernels");
  std::vector<std::string> names;
  for (const CUfunction each : all) {
    const char* name = nullptr;
    check(api.func_get_name(&name, each), "list the module's kernels");
    names.emplace_back(name);
  }
  return names;
}

std::optional<std::vector<std::size_t>> parameter_sizes(function handle) {
  if (!api.func_get_param_info) return std::nullopt;
  std::vector<std::size_t> sizes;
  std::size_t offset = 0;
  std::size_t size = 0;
  while (api.func_get_param_info(native(handle), sizes.size(), &offset, &size) == CUDA_SUCCESS)
    sizes.push_back(size);
  return sizes;
}

void allow_local_memory(function handle, std::size_t size) {
  check(api.cuFuncSetAttribute(native(handle), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                               static_cast<int>(size)),
        "allow the kernel its local memory");
}

} // namespace pi::gpu::driver

void pi::cuda::launch(gpu::driver::stream on, gpu::driver::function handle, const extent& grid,
                      const extent& block, std::size_t local_memory_size, void** arguments,
                      bool waits_itself) {
  CUlaunchAttribute unordered{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
  unordered.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{grid[0],
                              grid[1],
                              grid[2],
                              block[0],
                              block[1],
                              block[2],
                              static_cast<unsigned>(local_memory_size),
                              native(on),
                              &unordered,
                              waits_itself ? 1U : 0U};
  check(api.cuLaunchKernelEx(&config, native(handle), arguments, nullptr), "launch the kernel");
}
