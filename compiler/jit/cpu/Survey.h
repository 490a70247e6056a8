// What a kernel does, as far as that decides its layout.
#pragma once

#include "Shapes.h"

namespace pisycl::jit::cpu {

// The kernel is simplified, has the form that ControlFlow asks for, and still calls its primitives.

struct Needs {
  explicit Needs(const llvm::Function& Kernel);

  /// Whether it reads its id on each axis.
  bool Ids[3] = {};
  bool Groups = false;
  bool SubGroups = false;
  bool Collectives = false;
  bool StoresBytes = false;
  unsigned Instructions;
  bool HasAtomicsOrArrays = false;
};

/// The shapes if lanes ran along `Axis`. Only a guide, as no lane is fixed yet.
std::unique_ptr<Shapes> shapesAlong(llvm::Function& Kernel, unsigned Axis);

/// How the kernel would run with its lanes along one axis.
struct Forecast {
  Forecast(llvm::Function& Kernel, unsigned Axis);

  /// Accesses that go lane by lane, weighted by the depth of their loop.
  double Scattered = 0;
  bool ScattersInLoop = false;
  bool StoresInLoop = false;
  /// A low guess at the memory that each work-item adds to what the kernel touches.
  uint64_t TouchedBytes = 0;
  /// The most bits that a lane carries round one loop.
  unsigned CarriedBits = 0;
};

} // namespace pisycl::jit::cpu
