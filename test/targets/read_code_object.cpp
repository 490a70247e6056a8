// read-code-object FILE
// Prints a code object's target and its kernels' arguments as comgr reads them, which is how AMD's
// runtime does. It is a program of its own since comgr brings another LLVM.
#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#else
#include <amd_comgr.h>
#endif

#include <fstream>
#include <iostream>
#include <sstream>
#include <vector>

namespace {

using node = amd_comgr_metadata_node_t;

void check(amd_comgr_status_t status, const std::string& what) {
  if (status != AMD_COMGR_STATUS_SUCCESS) throw std::runtime_error("comgr cannot read " + what);
}

node member(node map, const char* key) {
  node found{};
  check(amd_comgr_metadata_lookup(map, key, &found), key);
  return found;
}

std::string text(node map, const char* key) {
  std::size_t size = 0;
  check(amd_comgr_get_metadata_string(member(map, key), &size, nullptr), key);
  std::string value(size, '\0');
  check(amd_comgr_get_metadata_string(member(map, key), &size, value.data()), key);
  return value.substr(0, value.find('\0'));
}

std::vector<node> list(node map, const char* key) {
  std::size_t size = 0;
  check(amd_comgr_get_metadata_list_size(member(map, key), &size), key);
  std::vector<node> all(size);
  for (std::size_t i = 0; i < size; ++i)
    check(amd_comgr_index_list_metadata(member(map, key), i, &all[i]), key);
  return all;
}

void print(const std::string& bytes) {
  amd_comgr_data_t data{};
  check(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &data), "the file");
  check(amd_comgr_set_data(data, bytes.size(), bytes.data()), "the file");
  std::size_t size = 0;
  check(amd_comgr_get_data_isa_name(data, &size, nullptr), "the target");
  std::vector<char> target(size + 1);
  check(amd_comgr_get_data_isa_name(data, &size, target.data()), "the target");
  std::cout << target.data() << '\n';

  node root{};
  check(amd_comgr_get_data_metadata(data, &root), "the metadata");
  for (const node kernel : list(root, "amdhsa.kernels")) {
    std::cout << text(kernel, ".name") << " wave" << text(kernel, ".wavefront_size");
    for (const node argument : list(kernel, ".args"))
      std::cout << ' ' << text(argument, ".value_kind") << ':' << text(argument, ".offset") << '+'
                << text(argument, ".size");
    std::cout << '\n';
  }
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: read-code-object FILE");
  std::ostringstream bytes;
  bytes << std::ifstream(argv[1], std::ios::binary).rdbuf();
  print(bytes.str());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
