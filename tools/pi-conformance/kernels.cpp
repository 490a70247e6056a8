#include "kernels.hpp"

#include "subject.hpp"

#include <pi/jit.h>

#include <stdexcept>

namespace conformance {
namespace {

constexpr unsigned char bitcode[] = {
#embed "kernels.bc" // ccache:disable, since it does not see this file change.
};

} // namespace

std::string compile(const char* kernel, pi_binary_format format, const std::string& architecture,
                    std::uint32_t group_size) {
  static const auto jit = reinterpret_cast<decltype(&pisyclJitCompile)>(
      load_symbol(library_folder() / "libpisycl-jit.so", "pisyclJitCompile", true));
  const pi_bytes module{bitcode, sizeof bitcode};
  const std::uint32_t has_groups = group_size != 0 ? 1 : 0;
  const pi_jit_request request{.modules = &module,
                               .num_modules = 1,
                               .kernel = kernel,
                               .format = format,
                               .architecture = architecture.c_str(),
                               .has_groups = has_groups,
                               .local_size = {group_size, has_groups, has_groups},
                               .options = ""};
  std::string output;
  const auto receive = [](void* text, pi_bytes bytes) {
    static_cast<std::string*>(text)->assign(static_cast<const char*>(bytes.data), bytes.size);
  };
  if (jit(&request, receive, &output) != PI_SUCCESS)
    throw std::runtime_error("the JIT cannot compile for this device: " + output);
  return output;
}

} // namespace conformance
