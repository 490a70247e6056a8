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

// The steps.

/// Simplifies a prepared kernel with the part's sizes and integers. Gives false, and puts in no
/// integer, if the kernel may write to its closure.
bool assumeValues(llvm::Function& Kernel, const pi_jit_part& Part, llvm::TargetMachine& Machine);

/// Whether `I` is a math function that LLVM may round otherwise than the device does.
bool isInexactMath(const llvm::Instruction& I);
/// Whether no such function would get a constant argument if sizes and integers were constants.
bool mayTakeConstants(llvm::Function& Kernel);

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
