// The adapter's modules, functions and launches.
#include "cuda/libcuda.hpp"

using namespace pi::cuda;

namespace pi::gpu::driver {
namespace {

/// The driver may use the options for as long as it has the library.
struct library {
  ~library() {
    if (handle) api.cuLibraryUnload(handle);
  }

  CUlibrary handle = nullptr;
  std::array<char, 4096> log{};
  std::array<CUjit_option, 2> names{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size() - 1)};
};

} // namespace

// cuModuleLoadData would stall the launches of all other threads while it compiles.
loaded_module load(std::string_view binary) {
  const auto own = std::make_shared<library>();
  CUmodule loaded = nullptr;
  CUresult result =
      api.cuLibraryLoadData(&own->handle, binary.data(), own->names.data(), own->values.data(),
                            own->names.size(), nullptr, nullptr, 0);
  if (result == CUDA_SUCCESS) result = api.cuLibraryGetModule(&loaded, own->handle);
  const std::string log = own->log.data();
  if (result != CUDA_SUCCESS)
    fail(result, log.empty() ? "load the PTX" : "load the PTX (" + log + ')');
  return {own, std::bit_cast<module>(loaded)};
}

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
