// SPIR-V's own operations, as calls in LLVM's IR.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/OpenCL.std.h>
#include <spirv/unified1/spirv.hpp>

#include <optional>
#include <variant>

namespace pisycl::jit::spirv {

/// An instruction, a function of OpenCL's, or the value of a built-in variable on an axis.
using Builtin = std::variant<spv::Op, OpenCLLIB::Entrypoints, spv::BuiltIn>;

llvm::CallInst* callBuiltin(llvm::IRBuilder<>& B, Builtin Which, llvm::Type* Result,
                            llvm::ArrayRef<llvm::Value*> Arguments = {});
std::optional<Builtin> builtinOf(const llvm::CallInst& Call);

/// The memory semantics' bits for local and global memory.
inline constexpr uint32_t AllMemory = uint32_t{spv::MemorySemanticsWorkgroupMemoryMask} |
                                      spv::MemorySemanticsCrossWorkgroupMemoryMask;

} // namespace pisycl::jit::spirv
