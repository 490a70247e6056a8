#pragma once

#include <memory>

namespace clang {
class CompilerInstance;
class CompilerInvocation;
} // namespace clang

namespace pisycl {

/// The options of the device compilation: the host's source, language, macros and headers, with a
/// portable target and code generation of our own choice.
std::shared_ptr<clang::CompilerInvocation> deviceInvocation(clang::CompilerInstance& Host);

} // namespace pisycl
