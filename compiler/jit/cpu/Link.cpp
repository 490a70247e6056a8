// Links a CPU kernel against the libraries that the process has.
#include "Link.h"
#include "Host.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// The file that the dynamic loader takes for `Name`. The library stays loaded.
const char* pathOf(const char* Name) {
  void* Library = dlopen(Name, RTLD_LAZY);
  const link_map* Map = nullptr;
  if (!Library || dlinfo(Library, RTLD_DI_LINKMAP, static_cast<void*>(&Map)) != 0)
    throw CompileError(dlerror());
  return Map->l_name;
}

} // namespace

std::string linkSharedObject(StringRef Object) {
  return runLinker(Object, {"--no-rosegment", "-znorelro", "--as-needed", pathOf(LIBMVEC_SO),
                            pathOf(LIBM_SO), pathOf(LIBC_SO), pathOf(LIBGCC_S_SO)});
}

} // namespace pisycl::jit::cpu
