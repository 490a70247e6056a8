#include "Job.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace pisycl::jit {

Options Options::parse(StringRef Text) {
  Options Result;
  const std::string Lower = Text.lower();
  SmallVector<StringRef> Words;
  SplitString(Lower, Words);
  for (StringRef Word : Words) {
    if (Word.consume_front("-mcpu="))
      Result.Processor = Word;
    else if (Word == "-ffast-math" || Word == "-cl-fast-relaxed-math")
      Result.FastMath = true;
    // Every kernel is optimized and may contract, so these ask for nothing new.
    else if (!is_contained({"-g", "-o0", "-o1", "-o2", "-o3", "-cl-mad-enable"}, Word))
      throw CompileError("SYCL_PROGRAM_COMPILE_OPTIONS has the unknown option '" + Word +
                         "'; accepted are -mcpu=<name>, -ffast-math, -cl-fast-relaxed-math, "
                         "-cl-mad-enable, -O0 to -O3 and -g");
  }
  return Result;
}

} // namespace pisycl::jit
