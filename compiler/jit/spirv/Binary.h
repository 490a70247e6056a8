// A SPIR-V module under construction: its sections, ids, types and constants.
#pragma once

#include "Builtins.h"

#include <llvm/ADT/SetVector.h>

#include <array>
#include <map>
#include <vector>

namespace pisycl::jit::spirv {

using Id = uint32_t;
using Words = llvm::SmallVector<uint32_t, 8>;

/// `Text` with its terminator.
Words wordsOf(llvm::StringRef Text);

class Binary {
public:
  /// In the order of the file.
  enum Section {
    Capabilities,
    Extensions,
    Imports,
    Entry,
    Modes,
    Debug,
    Annotations,
    Globals,
    Code,
    Count
  };

  /// Without `HasHalves`, a half is an integer.
  explicit Binary(bool HasHalves) : HasHalves(HasHalves) {}

  Id newId() { return NextId++; }
  void add(Section To, spv::Op Operation, llvm::ArrayRef<uint32_t> Operands,
           llvm::ArrayRef<uint32_t> More = {});
  void decorate(Id Target, llvm::ArrayRef<uint32_t> Decoration) {
    add(Annotations, spv::OpDecorate, Target, Decoration);
  }
  void require(spv::Capability Needed);
  void require(llvm::StringRef Extension);

  /// Makes each type once.
  Id type(spv::Op Operation, llvm::ArrayRef<uint32_t> Operands = {});
  /// Every pointer is to bytes.
  Id type(llvm::Type* T);
  Id pointerType(unsigned AddressSpace, Id Pointee);
  /// Takes a number, an array of numbers, or a null or undefined value, which becomes zero.
  Id constant(const llvm::Constant* C);

  std::string bytes() const;

private:
  const bool HasHalves;
  Id NextId = 1;
  std::array<std::vector<uint32_t>, Count> Sections;
  llvm::SmallSetVector<uint32_t, 8> RequiredCapabilities;
  llvm::SmallSetVector<llvm::StringRef, 4> RequiredExtensions;
  std::map<Words, Id> Types;
  llvm::DenseMap<const llvm::Constant*, Id> Constants;
};

spv::StorageClass storageClassOf(unsigned AddressSpace);

} // namespace pisycl::jit::spirv
