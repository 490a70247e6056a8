#include "programs/kernel_builder.hpp"

#include "programs/image_reader.hpp"
#include "support/error.hpp"

#include <cfenv>

namespace sycl::detail {
namespace {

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

pi_binary_format format_of(const build_target& target) {
  return static_cast<pi_binary_format>(
      target.api.number(target.device, PI_DEVICE_INFO_BINARY_FORMAT));
}

kernel_handle load(const build_target& target, std::string_view binary, const char* name,
                   program_handle& program) {
  const plugin& api = target.api;
  api.piProgramCreateWithBinary(target.context, target.device, binary.data(), binary.size(),
                                program.out(api));
  kernel_handle kernel;
  api.piKernelCreate(program.get(), name, kernel.out(api));
  return kernel;
}

} // namespace

kernel_handle build_kernel(const build_target& target, const kernel_source& source) {
  const kernel_code& code = *source.code;
  if (code.binaries.size() == 1 && binary_format_of(code.binaries[0]) == format_of(target)) {
    const default_floating_point environment;
    program_handle program;
    return load(target, code.binaries[0], code.entry.c_str(), program);
  }
  if (!code.is_bitcode())
    throw_error(errc::build, code.description, " has code in a format that the ",
                target.api.backend(), " device does not take");
  jit_job job(source);
  return build_kernel(target, job, true).value_or(kernel_handle());
}

std::optional<kernel_handle> build_kernel(const build_target& target, jit_job& job,
                                          bool may_compile) {
  const default_floating_point environment;
  const std::string architecture = target.api.text(target.device, PI_DEVICE_INFO_ARCHITECTURE);
  job.request.format = format_of(target);
  job.request.architecture = architecture.c_str();
  std::optional<kernel_handle> kernel;
  job.run("pisyclJitCompile", may_compile, target.api.backend(),
          [&](std::string_view binary, bool is_kept) {
            program_handle program;
            kernel = binary.empty() ? kernel_handle()
                                    : load(target, binary, job.request.kernel, program);
            const std::string compiled = is_kept && program ? target.api.binary(program.get()) : "";
            return compiled.empty() ? std::string(binary) : compiled;
          });
  return kernel;
}

} // namespace sycl::detail
