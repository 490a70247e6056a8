#include "programs/kernel_builder.hpp"

#include "programs/digest.hpp"
#include "programs/disk_cache.hpp"
#include "programs/image_reader.hpp"
#include "programs/jit_library.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

#include <cfenv>

namespace sycl::detail {
namespace {

// Only loading LLVM tells which file it is, so the key cannot name it. Instead a cached value is
// "<LLVM's path>\0<its stamp>\0<binary>", and is stale once that stamp has changed.

std::string llvm_header(const std::string& llvm_path) {
  return concat(llvm_path, '\0', stamp_of(llvm_path), '\0');
}

std::optional<std::string_view> current_binary(std::string_view value) {
  const std::string header = llvm_header(std::string(value.substr(0, value.find('\0'))));
  if (!value.starts_with(header)) return std::nullopt;
  return value.substr(header.size());
}

/// Compilers fold constants on this thread, whose rounding mode and traps are the program's.
class default_floating_point {
public:
  default_floating_point() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  default_floating_point(const default_floating_point&) = delete;
  default_floating_point& operator=(const default_floating_point&) = delete;
  ~default_floating_point() { std::fesetenv(&saved_); }

private:
  std::fenv_t saved_{};
};

} // namespace

kernel_handle build_kernel(const plugin& plugin, pi_context context, pi_device device,
                           const kernel_code& code, const specialization& variant,
                           const constant_values& constants) {
  const default_floating_point environment;
  program_handle program;
  const auto load = [&](std::string_view binary) {
    plugin.piProgramCreateWithBinary(context, device, binary.data(), binary.size(),
                                     program.out(plugin));
    kernel_handle kernel;
    plugin.piKernelCreate(program.get(), code.entry.c_str(), kernel.out(plugin));
    return kernel;
  };

  const auto format =
      static_cast<pi_binary_format>(plugin.number(device, PI_DEVICE_INFO_BINARY_FORMAT));
  if (code.binaries.size() == 1 && binary_format_of(code.binaries[0]) == format)
    return load(code.binaries[0]);

  std::vector<pi_bytes> modules;
  for (const std::string& binary : code.binaries) {
    if (binary_format_of(binary) != PI_BINARY_LLVM_BITCODE)
      throw_error(errc::build, code.description, " has code in a format that the ",
                  plugin.backend(), " device does not take");
    modules.push_back({binary.data(), binary.size()});
  }

  const std::string architecture = plugin.text(device, PI_DEVICE_INFO_ARCHITECTURE);
  const std::string options = settings::compile_options();
  const disk_cache cache(settings::cache_directory(), settings::cache_max_size(),
                         settings::cache_trace());
  digest key = digest_of(code.hash, code.required_sub_group_size, variant, format, architecture,
                         options, stamp_of(jit_path()), std::string_view(PISYCL_VERSION));
  std::vector<pi_jit_constant> given;
  for (const auto& [name, value] : constants) {
    key = digest_of(key, name, value);
    given.push_back({name.c_str(), {value.data(), value.size()}});
  }
  if (const auto value = cache.load(key))
    if (const auto binary = current_binary(*value)) return load(*binary);

  const auto& [x, y, z] = variant.local_size;
  const jit_result result =
      jit_compile({.modules = modules.data(),
                   .num_modules = modules.size(),
                   .kernel = code.entry.c_str(),
                   .format = format,
                   .architecture = architecture.c_str(),
                   .has_groups = variant.has_groups,
                   .local_size = {x, y, z},
                   .options = options.c_str(),
                   .constants = given.data(),
                   .num_constants = given.size(),
                   .sub_group_size = static_cast<std::uint32_t>(code.required_sub_group_size),
                   .is_small = variant.is_small});
  if (!result.succeeded)
    throw_error(errc::build, "cannot build ", code.description, " for the ", plugin.backend(),
                " device: ", result.output);
  kernel_handle kernel = load(result.output);
  const std::string compiled =
      settings::cache_directory().empty() ? "" : plugin.binary(program.get());
  cache.store(key, llvm_header(result.llvm_path) + (compiled.empty() ? result.output : compiled));
  return kernel;
}

} // namespace sycl::detail
