#include "contestant.hpp"

#include <config.hpp>

namespace bench {
namespace {

/// Chooses the OpenCL driver that DPC++ came with, and the C++ library that it needs.
support::environment dpcpps_driver() {
  const std::filesystem::path prefix = config::dpcpp;
  return {{"OCL_ICD_VENDORS", prefix / "etc/OpenCL/vendors"},
          {"LD_PRELOAD", prefix / "lib/libstdc++.so.6"}};
}

} // namespace

support::process_result contestant::run(const std::vector<std::string>& command,
                                        const std::filesystem::path& cache,
                                        support::environment variables) const {
  variables.insert({{"ONEAPI_DEVICE_SELECTOR", device_selector},
                    {"SYCL_CACHE_PERSISTENT", "1"},
                    {"SYCL_CACHE_DIR", cache / name},
                    {"CUDA_CACHE_PATH", cache / (name + "-driver")}});
  variables.insert(settings.begin(), settings.end());
  return support::run(command, variables);
}

contestant pisycl(const std::string& backend) {
  const auto bin = support::program_folder();
  support::environment settings;
  if (backend == "opencl") settings = dpcpps_driver();
  if (backend == "hip") settings = {{"PISYCL_PLUGINS", bin / "../lib/hip-nvidia/libpi_hip.so"}};
  return {"PiSYCL",
          bin / "bench-pisycl",
          bin / "vector_add",
          {bin / "sycl++", "-O2", config::sycl_vector_add},
          backend + ":*",
          settings,
          true};
}

contestant bare_opencl() {
  const auto program = support::program_folder() / "bench-opencl";
  return {.name = "OpenCL", .suite = program, .vector_add = program, .settings = dpcpps_driver()};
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
