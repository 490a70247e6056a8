#include "kernels.hpp"

#include "programs/image_reader.hpp"

#include <support/process.hpp>

#include <gtest/gtest.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Parallel.h>

#include <cstring>
#include <list>

namespace targets {
namespace {

using sycl::detail::image_reader;

struct found_kernel {
  std::string name;
  std::string entry;
  std::vector<pi_bytes> modules;
  bool has_groups;
  std::uint32_t sub_group_size;
  std::uint64_t aspects;
};

void add_modules(const image_reader& image, const pi_image_symbol& symbol, found_kernel& kernel) {
  const auto binary = image.binary_at(symbol.binary);
  kernel.modules.push_back({binary.content.data(), binary.content.size()});
  kernel.aspects |= image.integer(symbol, PI_PROPERTY_USED_ASPECTS).value_or(0);
  for (const char* sign : {"__pisycl_local_", "__pisycl_group_", "__pisycl_hierarchy_"})
    kernel.has_groups |= binary.content.find(sign) != std::string_view::npos;
  for (const std::string_view name : binary.imports)
    if (const auto imported = image.find_symbol(name)) add_modules(image, *imported, kernel);
}

void add_kernels(const std::string& program, std::string_view section,
                 std::vector<found_kernel>& all) {
  for (std::size_t at = 0; (at = section.find(PI_IMAGE_MAGIC, at)) != std::string_view::npos;) {
    pi_image_header header{};
    std::memcpy(&header, &section[at], sizeof header);
    const image_reader image(section.substr(at, header.size));
    at += header.size;
    for (const pi_image_symbol& symbol : image.symbols()) {
      if (!image.string(symbol, PI_PROPERTY_KERNEL)) continue;
      const std::string entry(
          image.string(symbol, PI_PROPERTY_ENTRY).value_or(image.text(symbol.name)));
      found_kernel& kernel = all.emplace_back(
          program + ": " + std::string(image.string(symbol, PI_PROPERTY_LOCATION).value_or(entry)),
          entry);
      kernel.sub_group_size = image.integer(symbol, PI_PROPERTY_REQD_SUB_GROUP_SIZE).value_or(0);
      add_modules(image, symbol, kernel);
    }
  }
}

} // namespace

std::size_t for_each_test_kernel(const std::function<void(const test_kernel&)>& visit) {
  std::list<llvm::object::OwningBinary<llvm::object::ObjectFile>> files;
  std::vector<found_kernel> all;
  for (const char* program : {PISYCL_TEST_PROGRAMS}) {
    const auto path = support::program_folder() / program;
    files.push_back(llvm::cantFail(llvm::object::ObjectFile::createObjectFile(path.c_str())));
    for (const auto& section : files.back().getBinary()->sections())
      if (llvm::cantFail(section.getName()) == ".pisycl.images")
        add_kernels(program, llvm::cantFail(section.getContents()), all);
  }
  llvm::parallelForEach(all, [&](const found_kernel& each) {
    try {
      visit({each.name,
             {.modules = each.modules.data(),
              .num_modules = each.modules.size(),
              .kernel = each.entry.c_str(),
              .has_groups = each.has_groups,
              .options = "",
              .sub_group_size = each.sub_group_size,
              .is_small = 1},
             each.aspects});
    } catch (const std::exception& error) {
      // One test has a kernel that no target takes, to see that error.
      if (std::strstr(error.what(), "parallel_for_work_item within another") == nullptr)
        ADD_FAILURE() << each.name << ": " << error.what();
    }
  });
  return all.size();
}

std::string compile(const test_kernel& kernel, pi_binary_format format, const char* architecture) {
  pi_jit_request request = kernel.request;
  request.format = format;
  request.architecture = architecture;
  std::string output;
  const auto receive = [](void* text, pi_bytes bytes) {
    static_cast<std::string*>(text)->assign(static_cast<const char*>(bytes.data), bytes.size);
  };
  if (pisyclJitCompile(&request, receive, &output) != PI_SUCCESS) throw std::runtime_error(output);
  return output;
}

} // namespace targets
