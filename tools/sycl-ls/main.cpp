// Lists the devices that a SYCL program would see.
#include <pisycl/backends.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/platform.hpp>

#include <CLI/CLI.hpp>

#include <iomanip>
#include <iostream>

namespace {

namespace info = sycl::info;

const char* type_of(const sycl::device& device) {
  if (device.is_cpu()) return "cpu";
  return device.is_gpu() ? "gpu" : "fpga";
}

std::string summary(const sycl::device& device) {
  const auto selector = pisycl::selector_of(device);
  const auto obstacle = pisycl::why_no_kernels(device);
  return '[' + selector.substr(0, selector.find(':') + 1) + type_of(device) + "][" + selector +
         "] " + device.get_platform().get_info<info::platform::name>() + ", " +
         device.get_info<info::device::name>() + ' ' + device.get_info<info::device::version>() +
         " [" + device.get_info<info::device::driver_version>() + ']' +
         (obstacle.empty() ? "" : " (runs no SYCL kernel: " + obstacle + ')');
}

std::string aspects_of(const sycl::device& device) {
  std::string names;
#define ADD(name)                                                                                  \
  if (device.has(sycl::aspect::name)) names += " " #name
  ADD(cpu);
  ADD(gpu);
  ADD(accelerator);
  ADD(custom);
  ADD(emulated);
  ADD(host_debuggable);
  ADD(fp16);
  ADD(fp64);
  ADD(atomic64);
  ADD(image);
  ADD(online_compiler);
  ADD(online_linker);
  ADD(queue_profiling);
  ADD(usm_device_allocations);
  ADD(usm_host_allocations);
  ADD(usm_atomic_host_allocations);
  ADD(usm_shared_allocations);
  ADD(usm_atomic_shared_allocations);
  ADD(usm_system_allocations);
  ADD(ext_intel_pci_address);
  ADD(ext_intel_free_memory);
  ADD(ext_oneapi_graph);
  ADD(ext_oneapi_limited_graph);
#undef ADD
  return names;
}

std::ostream& field(const std::string& name) {
  return std::cout << "  " << std::left << std::setw(23) << name + ':';
}

void print_details(const sycl::device& device) {
  const auto platform = device.get_platform();
  std::cout << "\nDevice " << pisycl::selector_of(device) << '\n';
  field("Name") << ' ' << device.get_info<info::device::name>() << '\n';
  field("Vendor") << ' ' << device.get_info<info::device::vendor>() << '\n';
  field("Version") << ' ' << device.get_info<info::device::version>() << '\n';
  field("Driver") << ' ' << device.get_info<info::device::driver_version>() << '\n';
  field("Platform") << ' ' << platform.get_info<info::platform::name>() << ' '
                    << platform.get_info<info::platform::version>() << " ("
                    << platform.get_info<info::platform::vendor>() << ")\n";
  field("Compute units") << ' ' << device.get_info<info::device::max_compute_units>() << '\n';
  field("Global memory") << ' ' << (device.get_info<info::device::global_mem_size>() >> 20)
                         << " MiB\n";
  field("Local memory") << ' ' << (device.get_info<info::device::local_mem_size>() >> 10)
                        << " KiB\n";
  field("Largest work-group") << ' ' << device.get_info<info::device::max_work_group_size>()
                              << '\n';
  field("Sub-group sizes");
  for (const auto size : device.get_info<info::device::sub_group_sizes>()) std::cout << ' ' << size;
  std::cout << '\n';
  field("Aspects") << aspects_of(device) << '\n';
}

void print_choice(const char* name, int (&selector)(const sycl::device&)) {
  const bool finds_one = std::ranges::any_of(
      sycl::device::get_devices(), [&](const auto& device) { return selector(device) >= 0; });
  const auto choice = finds_one ? summary(sycl::device(selector)) : "no device";
  field(name) << ' ' << choice << '\n';
}

void print_verbose() {
  for (const auto& device : sycl::device::get_devices()) print_details(device);
  std::cout << "\nSelectors\n";
  print_choice("default_selector_v", sycl::default_selector_v);
  print_choice("cpu_selector_v", sycl::cpu_selector_v);
  print_choice("gpu_selector_v", sycl::gpu_selector_v);
  print_choice("accelerator_selector_v", sycl::accelerator_selector_v);
  const auto absent = pisycl::absent_backends();
  if (!absent.empty()) std::cout << "\nAbsent backends\n";
  for (const auto& [name, reason] : absent) std::cout << "  " << name << ": " << reason << '\n';
}

} // namespace

int main(int argc, char** argv) try {
  CLI::App options(
      "Lists the SYCL devices that ONEAPI_DEVICE_SELECTOR or SYCL_DEVICE_FILTER allow.");
  bool is_verbose = false;
  options.add_flag("-v,--verbose", is_verbose,
                   "Add details, each selector's choice, and why backends are absent");
  CLI11_PARSE(options, argc, argv);

  const auto devices = sycl::device::get_devices();
  for (const auto& device : devices) std::cout << summary(device) + '\n';
  if (is_verbose)
    print_verbose();
  else if (devices.empty())
    std::cerr << "sycl-ls: there is no device; --verbose says why\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << "sycl-ls: " << error.what() << '\n';
  return 1;
}
