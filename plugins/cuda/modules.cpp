// The adapter's modules, functions and launches.
#include "cuda/libcuda.hpp"

using namespace pi::cuda;

namespace pi::gpu::driver {

module load(std::string_view binary) {
  std::array<char, 4096> log{};
  std::array names{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size() - 1)};
  CUmodule loaded = nullptr;
  const CUresult result =
      api.cuModuleLoadDataEx(&loaded, binary.data(), names.size(), names.data(), values.data());
  if (result != CUDA_SUCCESS)
    fail(result, log[0] == 0 ? "load the PTX" : std::string("load the PTX (") + log.data() + ')');
  return std::bit_cast<module>(loaded);
}

void unload(module handle) noexcept { api.cuModuleUnload(native(handle)); }

function find_function(module in, const std::string& symbol) {
  CUfunction found = nullptr;
  const CUresult result = api.cuModuleGetFunction(&found, native(in), symbol.c_str());
  if (result != CUDA_SUCCESS) fail(result, "find the kernel '" + symbol + '\'');
  return std::bit_cast<function>(found);
}

function_properties describe(function handle) {
  const auto get = [&](CUfunction_attribute name) -> std::uint32_t {
    int value = 0;
    check(api.cuFuncGetAttribute(&value, name, native(handle)), "query the kernel");
    return value;
  };
  return {get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
          get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)};
}

void launch(stream on, function handle, const extent& grid, const extent& block,
            std::size_t local_memory_size, void** arguments, bool waits_itself) {
  cuda::launch(on, handle, grid, block, local_memory_size, arguments, waits_itself);
}

} // namespace pi::gpu::driver
