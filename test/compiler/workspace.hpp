#pragma once

#include <support/process.hpp>

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

/// A test that compiles files in a folder of its own, whose name needs quoting.
class workspace : public testing::Test {
protected:
  using words = std::vector<std::string>;

  /// Enough of SYCL to make a kernel, and quick to parse. It is one line long.
  static constexpr auto prelude = "#include \"launch.hpp\"\n";

  workspace() {
    std::filesystem::create_directory(folder_.path() / "my files, new");
    std::filesystem::current_path(folder_.path() / "my files, new");
    write("launch.hpp", R"(#pragma once
#include <sycl/detail/kernel_entry.hpp>
namespace sycl {
template <class F> const void* launch(const F& f) {
  return detail::kernel_of<detail::unnamed_kernel>(f).image;
}
})");
  }
  ~workspace() override { std::filesystem::current_path(previous_); }

  static void write(const std::string& name, const std::string& text) {
    std::ofstream(name, std::ios::binary) << text;
  }

  static std::string read(const std::string& name) {
    std::ifstream file(name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  static std::string compiler() { return support::program_folder() / "sycl++"; }

  static support::process_result compile(words arguments,
                                         const support::environment& variables = {}) {
    arguments.insert(arguments.begin(), compiler());
    return support::run(arguments, variables);
  }

private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  support::temporary_folder folder_;
};

inline testing::AssertionResult succeeds(const support::process_result& result) {
  if (result.status == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << result.status << '\n'
                                     << result.out << result.err;
}

inline testing::AssertionResult succeeds_quietly(const support::process_result& result) {
  return result.err.empty() ? succeeds(result) : testing::AssertionFailure() << result.err;
}

inline testing::AssertionResult fails_with(const std::string& message,
                                           const support::process_result& result) {
  if (result.status != 0 && result.err.find(message) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << result.status << '\n' << result.err;
}
