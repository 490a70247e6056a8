#include "arguments.hpp"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace pisycl {
namespace {

using names = std::initializer_list<std::string_view>;

/// Whether `argument` is one of `options`, alone or with "=value".
bool is_any_of(std::string_view argument, names options) {
  return std::ranges::count(options, argument.substr(0, argument.find('='))) != 0;
}

/// The next argument is this one's value, and might look like an option of ours.
bool passes_next(std::string_view argument) {
  const names options = {"-o",       "-MF",     "-MT",      "-MQ",         "-mllvm",
                         "-I",       "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor",
                         "-include", "-imacros"};
  return std::ranges::count(options, argument) != 0;
}

/// Clang would take the runtime for an input to link, beside the header to precompile.
bool names_header(std::string_view argument) {
  const names endings = {".h", ".hh", ".hpp", ".hxx"};
  return argument == "c++-header" || argument == "-xc++-header" ||
         (!argument.starts_with('-') &&
          std::ranges::any_of(endings, [&](auto ending) { return argument.ends_with(ending); }));
}

/// DPC++ options that ask for other outputs, or for another compiler.
bool is_unsupported(std::string_view argument) {
  return is_any_of(argument, {"-fsycl-device-only", "-fsycl-host-only", "-fsycl-link",
                              "-fsycl-host-compiler", "-fintelfpga"});
}

/// DPC++ options that choose targets and packaging. One image serves every device.
bool is_ignored(std::string_view argument) {
  return argument == "-fsycl" || argument.starts_with("-fsycl-") ||
         argument.starts_with("-fno-sycl-") || argument.starts_with("-Xs") ||
         argument == "-sycl-std=2020";
}

bool is_ignored_with_next(std::string_view argument) {
  return is_any_of(
      argument, {"-Xs", "-Xsycl-target-backend", "-Xsycl-target-frontend", "-Xsycl-target-linker"});
}

} // namespace

clang_arguments translate(const std::vector<std::string>& arguments) {
  clang_arguments result;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    if (is_unsupported(argument)) throw std::runtime_error("unsupported option '" + argument + "'");

    if (is_ignored_with_next(argument)) {
      if (next == arguments.end())
        throw std::runtime_error("argument to '" + argument + "' is missing");
      ++next;
    } else if (is_any_of(argument, {"-save-temps", "--save-temps", "-no-integrated-cpp"})) {
      result.warnings.push_back("ignoring '" + argument +
                                "': kernels cannot be compiled from preprocessed source");
    } else if (!is_ignored(argument)) {
      result.arguments.push_back(argument);
      if (argument == "-r" || names_header(argument)) result.links_runtime = false;
      if (passes_next(argument) && next != arguments.end()) result.arguments.push_back(*next++);
    }
  }
  return result;
}

} // namespace pisycl
