// Kernels for just the launches that pi/tuning.h describes. Nothing here depends on the target.
#pragma once

#include "Target.h"

#include <pi/tuning.h>

#include <llvm/IR/Instruction.h>

namespace pisycl::jit::tuning {

/// Gives a pi_jit_survey, and what follows it.
std::string survey(const Job& Work);

/// As prepareKernel, for a request with `tuning`. Throws Declined if it cannot be packed.
llvm::Function& prepareTuned(llvm::Module& M, const Job& Work, llvm::TargetMachine& Machine,
                             const TargetTraits& Traits);

// The steps, for a simplified kernel that only reads its closure.

/// Whether `I` is a math function that LLVM may round otherwise than the device does.
bool isInexactMath(const llvm::Instruction& I);
/// Keeps the later steps from changing how the kernel rounds. Its closure has 32 bits of 0 at
/// `ZeroOffset`. If it `IsPreceded`, it may get what another kernel stores, and if it `IsFollowed`,
/// the reverse.
void keepRounding(llvm::Function& Kernel, uint32_t ZeroOffset, bool AlwaysContracts,
                  bool IsPreceded, bool IsFollowed);

/// Puts in the part's sizes and integers, and gives each id its range.
void assumeValues(llvm::Function& Kernel, const pi_jit_part& Part);

/// Merges equal pointers, and tells LLVM which accesses cannot overlap.
void assumePointers(llvm::Function& Kernel, llvm::ArrayRef<pi_jit_pointer> Pointers);
/// Gives each load and store the alignment that follows from that of its pointer member.
void raiseAlignments(llvm::Function& Kernel);
/// Null if the member is not among `Pointers`.
const pi_jit_pointer* findPointer(llvm::ArrayRef<pi_jit_pointer> Pointers, uint32_t Offset);

/// Replaces the kernel's body with one for `Tuning.packing` work-items, which loads and stores
/// their consecutive elements at once. Throws Declined unless all that they touch is such.
void pack(llvm::Function& Kernel, const pi_jit_tuning& Tuning);

} // namespace pisycl::jit::tuning
