// Calls the JIT through its C entry point.
#pragma once

#include "parse.hpp"

#include <pi/jit.h>

#include <gtest/gtest.h>
#include <llvm/Bitcode/BitcodeWriter.h>

struct outcome {
  pi_result result;
  std::string bytes;
};

inline std::string bitcode(const std::string& text) {
  llvm::LLVMContext context;
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::WriteBitcodeToFile(*parse(text, context), stream);
  return bytes;
}

/// Runs `request` with `images` as its modules.
inline outcome compile_as(pi_jit_request request, const std::vector<std::string>& images) {
  std::vector<pi_bytes> modules;
  modules.reserve(images.size());
  for (const std::string& image : images) modules.push_back({image.data(), image.size()});
  request.modules = modules.data();
  request.num_modules = modules.size();
  outcome made;
  const auto receive = [](void* user, pi_bytes bytes) {
    static_cast<std::string*>(user)->assign(static_cast<const char*>(bytes.data), bytes.size);
  };
  made.result = pisyclJitCompile(&request, receive, &made.bytes);
  return made;
}

inline testing::AssertionResult fails(const outcome& made, const std::string& cause) {
  if (made.result == PI_SUCCESS) return testing::AssertionFailure() << "it compiled";
  return testing::AssertionResult(made.bytes.find(cause) != std::string::npos) << made.bytes;
}
