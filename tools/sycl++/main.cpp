// sycl++ becomes clang++, with two configuration files that load our plugin and link the runtime.
#include "arguments.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace {

std::vector<std::string> expand_response_files(std::span<char*> arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> expanded(arguments.begin(), arguments.end());
  llvm::cl::ExpansionContext context(storage, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = context.expandResponseFiles(expanded))
    throw std::runtime_error(toString(std::move(error)));
  return {expanded.begin(), expanded.end()};
}

/// Returns "@file", for a file that clang++ inherits and that needs no removing.
std::string make_response_file(const std::vector<std::string>& arguments) {
  const int file = memfd_create("arguments", 0);
  if (file < 0) throw std::system_error(errno, std::generic_category(), "no response file");
  llvm::raw_fd_ostream out(file, /*shouldClose=*/false);
  for (const std::string& argument : arguments) {
    llvm::sys::printArg(out, argument, /*Quote=*/true);
    out << '\n';
  }
  return "@/proc/self/fd/" + std::to_string(file);
}

[[noreturn]] void run(std::span<char*> arguments) {
  // CMake gives a compiler launcher the project's compiler as its first argument.
  bool is_linked_by_gcc = false;
  if (arguments.size() >= 2 && arguments[0] == std::string_view("--instead-of")) {
    const std::string name = std::filesystem::path(arguments[1]).filename();
    is_linked_by_gcc = name.find("clang") == std::string::npos && name != "sycl++";
    arguments = arguments.subspan(2);
  }

  auto translated = pisycl::translate(expand_response_files(arguments));
  if (is_linked_by_gcc) // It cannot read LLVM's bitcode.
    std::erase_if(translated.arguments, [](const std::string& argument) {
      return argument.starts_with("-flto") || argument == "-fno-fat-lto-objects";
    });
  for (const std::string& warning : translated.warnings)
    std::fprintf(stderr, "sycl++: warning: %s\n", warning.c_str());
  if (std::ranges::any_of(arguments, [](const char* argument) { return argument[0] == '@'; }))
    translated.arguments = {make_response_file(translated.arguments)};

  const char* chosen = std::getenv("PISYCL_CLANG");
  const auto lib = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib";
  std::vector<std::string> command = {chosen && *chosen ? chosen : PISYCL_DEFAULT_CLANG,
                                      "--driver-mode=g++",
                                      "--config=" + (lib / "sycl-compile.cfg").string()};
  if (translated.links_runtime) command.push_back("--config=" + (lib / "sycl-link.cfg").string());
  command.insert(command.end(), translated.arguments.begin(), translated.arguments.end());

  std::vector<char*> pointers(command.size() + 1);
  std::ranges::transform(command, pointers.begin(), [](std::string& s) { return s.data(); });
  execvp(pointers[0], pointers.data());
  throw std::system_error(errno, std::generic_category(),
                          "cannot run '" + command[0] +
                              "' (install clang-22, or set PISYCL_CLANG to its clang++)");
}

} // namespace

int main(int argc, char** argv) {
  try {
    run(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sycl++: error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
