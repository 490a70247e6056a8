#include "contestant.hpp"

#include <config.hpp>

namespace bench {

support::process_result contestant::run(const std::vector<std::string>& command,
                                        const std::filesystem::path& cache,
                                        support::environment variables) const {
  variables.insert({{"ONEAPI_DEVICE_SELECTOR", device_selector},
                    {"SYCL_CACHE_PERSISTENT", "1"},
                    {"SYCL_CACHE_DIR", cache / name},
                    {"CUDA_CACHE_PATH", cache / (name + "-driver")}});
  return support::run(command, variables);
}

contestant pisycl(const std::string& backend) {
  const auto bin = support::program_folder();
  return {"PiSYCL",
          bin / "bench-pisycl",
          bin / "vector_add",
          {bin / "sycl++", "-O2", config::sycl_vector_add},
          backend + ":*"};
}

contestant dpcpp() {
  const auto bin = support::program_folder();
  return {"DPC++",
          bin / "bench-dpcpp",
          bin / "vector_add-dpcpp",
          {config::icpx, "-fsycl", "-fp-model=precise", "-O2", config::sycl_vector_add},
          "opencl:cpu"};
}

contestant plain_cuda() {
  const auto bin = support::program_folder();
  return {"CUDA",
          bin / "bench-cuda",
          bin / "vector_add-cuda",
          {config::nvcc, config::cuda_architecture, "-O2", config::cuda_vector_add}};
}

} // namespace bench
