#include "programs/jit_library.hpp"

#include "plugin/discovery.hpp"
#include "support/text.hpp"

#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <shared_mutex>
#include <sys/stat.h>
#include <utility>

namespace sycl::detail {
namespace {

// LLVM's statics are made after the program's, so exit destroys them first, while the program's
// destructors may still launch new kernels. Those get a fresh copy of the library, in a namespace
// of its own.
struct library_state {
  std::shared_mutex in_use; ///< Shared by compilations.
  std::mutex loading;
  void* handle = nullptr;
  bool is_exiting = false;
};

library_state& library() {
  static auto* const state = new library_state;
  return *state;
}

/// Runs ahead of LLVM's destructors, and holds them back while another thread compiles.
void retire_library() {
  const std::scoped_lock lock(library().in_use);
  if (!std::exchange(library().is_exiting, true)) library().handle = nullptr;
}

void* open_library() {
  library_state& state = library();
  const std::scoped_lock lock(state.loading);
  if (!state.handle) {
    const std::string path = jit_path();
    // Another LLVM, such as PoCL's, would otherwise supply some of the functions of ours.
    const bool needs_namespace = state.is_exiting || dlsym(RTLD_DEFAULT, "LLVMContextCreate");
    state.handle = needs_namespace ? dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_LAZY)
                                   : dlopen(path.c_str(), RTLD_LAZY);
    std::atexit(retire_library);
  }
  return state.handle;
}

} // namespace

jit_result call_jit(const char* function, const pi_jit_request& request) {
  const std::shared_lock lock(library().in_use);
  void* const handle = open_library();
  void* const entry = handle ? dlsym(handle, function) : nullptr;
  if (!entry) return {.output = concat("cannot load the JIT: ", dlerror())};

  jit_result result;
  const auto receive = [](void* output, pi_bytes bytes) {
    static_cast<std::string*>(output)->assign(static_cast<const char*>(bytes.data), bytes.size);
  };
  result.succeeded = reinterpret_cast<decltype(&pisyclJitCompile)>(entry)(
                         &request, receive, &result.output) == PI_SUCCESS;
  std::atexit(retire_library); // The compilation may have made further statics.

  if (Dl_info llvm; dladdr(dlsym(handle, "LLVMContextCreate"), &llvm) != 0)
    result.llvm_path = llvm.dli_fname;
  return result;
}

std::string jit_path() { return runtime_folder() + "/libpisycl-jit.so"; }

std::string stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "absent";
  return concat(status.st_size, ' ', status.st_mtim.tv_sec, ' ', status.st_mtim.tv_nsec, ' ',
                status.st_ino);
}

} // namespace sycl::detail
