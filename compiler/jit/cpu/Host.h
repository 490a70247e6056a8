// The processor that CPU kernels are compiled for.
#pragma once

#include "Job.h"

#include <memory>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace pisycl::jit::cpu {

/// SSE, AVX2 or AVX-512.
struct Simd {
  unsigned RegisterBits = 128;

  unsigned floatLanes() const { return RegisterBits / 32; }
  unsigned registers() const { return hasMaskRegisters() ? 32 : 16; }
  bool hasGather() const { return RegisterBits >= 256; }
  bool hasFusedMultiplyAdd() const { return RegisterBits >= 256; }
  /// These come with scatter.
  bool hasMaskRegisters() const { return RegisterBits == 512; }
};

struct Host {
  explicit Host(const Job& Work);
  ~Host();

  std::unique_ptr<llvm::TargetMachine> Machine;
  Simd Vectors;
};

/// Links an object into a shared library, against the C, math and compiler support libraries.
std::string linkSharedObject(llvm::StringRef Object);

} // namespace pisycl::jit::cpu
