// Every kernel of the end-to-end tests as a code object for AMD's GPUs.
#include "kernels.hpp"

#include <pi/gpu_kernel.h>
#include <support/process.hpp>

#include <gmock/gmock.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/FormatVariadic.h>

#include <fstream>

namespace {

/// As the device pass laid it out, which is the size that the runtime passes.
std::uint64_t closure_size(const pi_jit_request& request) {
  llvm::LLVMContext context;
  const llvm::StringRef bitcode(static_cast<const char*>(request.modules[0].data),
                                request.modules[0].size);
  const auto module = llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, ""}, context));
  return module->getDataLayout().getTypeAllocSize(
      module->getFunction(request.kernel)->getParamByValType(0));
}

std::vector<std::string> undefined_symbols(const std::string& binary) {
  const auto file = llvm::cantFail(llvm::object::ELF64LEObjectFile::create({binary, ""}));
  std::vector<std::string> names;
  for (const auto& symbol : file.getDynamicSymbolIterators())
    if (llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined)
      names.emplace_back(llvm::cantFail(symbol.getName()));
  return names;
}

support::process_result read_with_comgr(const std::string& binary) {
  const support::temporary_folder folder;
  const std::string file = folder.path() / "kernel.hsaco";
  std::ofstream(file, std::ios::binary) << binary;
  return support::run({support::program_folder() / "read-code-object", file});
}

void expect_valid(const targets::test_kernel& kernel, const std::string& chip, int wave_size) {
  const std::string binary = compile(kernel, PI_BINARY_AMDGPU, chip.c_str());
  EXPECT_THAT(undefined_symbols(binary), testing::IsEmpty()) << kernel.name;
  EXPECT_EQ(binary[llvm::ELF::EI_ABIVERSION], llvm::ELF::ELFABIVERSION_AMDGPU_HSA_V4);

  std::string symbol = kernel.request.kernel;
  std::ranges::transform(symbol, symbol.begin(), pi_gpu_symbol_character);
  const std::uint64_t size = closure_size(kernel.request);
  const std::string arguments =
      llvm::formatv(" wave{0} by_value:0+{1} by_value:{2}+{3}\n", wave_size, size,
                    llvm::alignTo(size, alignof(pi_gpu_launch)), sizeof(pi_gpu_launch));
  const std::string wide = kernel.request.is_small ? "" : symbol + "$wide" + arguments;
  const auto read = read_with_comgr(binary);
  EXPECT_EQ(read.out + read.err, "amdgcn-amd-amdhsa--" + chip + '\n' + wide + symbol + arguments)
      << kernel.name;
}

void expect_all_valid(const std::string& chip, int wave_size) {
  const std::size_t count = targets::for_each_test_kernel([&](targets::test_kernel kernel) {
    // These change little of a kernel, so each goes to a sample.
    const std::size_t lot = std::hash<std::string>()(kernel.name + chip);
    kernel.request.is_small = lot % 3 != 0;
    if (lot % 2 == 0) std::ranges::copy(std::array{16U, 8U, 1U}, kernel.request.local_size);
    expect_valid(kernel, chip, wave_size);
  });
  EXPECT_GT(count, 200U);
}

TEST(Amdgpu, EveryTestKernelIsValidForWave64) { expect_all_valid("gfx90a:sramecc+:xnack-", 64); }

TEST(Amdgpu, EveryTestKernelIsValidForWave32) { expect_all_valid("gfx1030", 32); }

} // namespace
