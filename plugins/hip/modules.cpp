// The adapter's modules, functions and launches.
#include "hip/libhip.hpp"

#ifdef __HIP_PLATFORM_NVIDIA__
#include "cuda/libcuda.hpp"
#endif

using namespace pi::hip;

namespace pi::gpu::driver {

loaded_module load(std::string_view binary) {
  platform::check_binary(binary);
  std::array<char, 4096> log{};
  std::array names{hipJitOptionErrorLogBuffer, hipJitOptionErrorLogBufferSizeBytes};
  std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size() - 1)};
  hipModule_t loaded = nullptr;
  const hipError_t result =
      api.hipModuleLoadDataEx(&loaded, binary.data(), names.size(), names.data(), values.data());
  if (result != hipSuccess)
    fail(result,
         log[0] == 0 ? "load the binary" : std::string("load the binary (") + log.data() + ')');
  return {std::bit_cast<module>(loaded),
          [](module handle) { api.hipModuleUnload(native(handle)); }};
}

function find_function(module in, const std::string& symbol) {
  hipFunction_t found = nullptr;
  const hipError_t result = api.hipModuleGetFunction(&found, native(in), symbol.c_str());
  if (result != hipSuccess) fail(result, "find the kernel '" + symbol + '\'');
  return std::bit_cast<function>(found);
}

function_properties describe(function handle) {
  const auto get = [&](hipFunction_attribute name) -> std::uint32_t {
    int value = 0;
    check(api.hipFuncGetAttribute(&value, name, native(handle)), "query the kernel");
    return value;
  };
  return {get(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), get(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
          get(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)};
}

void launch(stream on, function handle, const extent& grid, const extent& block,
            std::size_t local_memory_size, void** arguments, [[maybe_unused]] bool waits_itself) {
#ifdef __HIP_PLATFORM_NVIDIA__
  if (waits_itself)
    return cuda::launch(on, handle, grid, block, local_memory_size, arguments, true);
#endif
  check(api.hipModuleLaunchKernel(native(handle), grid[0], grid[1], grid[2], block[0], block[1],
                                  block[2], local_memory_size, native(on), arguments, nullptr),
        "launch the kernel");
}

} // namespace pi::gpu::driver
