#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace pisycl::jit {

/// Links an ELF object into a shared one with no undefined symbol. `Arguments` are lld's, and come
/// after the object.
std::string runLinker(llvm::StringRef Object, llvm::ArrayRef<const char*> Arguments = {});

} // namespace pisycl::jit
