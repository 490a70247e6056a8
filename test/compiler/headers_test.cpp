// The headers of sycl_khr_split_headers, each on its own.
#include "workspace.hpp"

#include <sstream>

namespace {

using Headers = workspace;

/// A header under sycl/khr, and some of the names that it must declare.
constexpr std::pair<const char*, const char*> promises[] = {
    {"split_headers/accessor", "accessor host_accessor local_accessor no_init read_only"},
    {"split_headers/atomic", "atomic_ref atomic atomic_fence"},
    {"split_headers/backend", "backend_traits get_native make_queue"},
    {"split_headers/bit", "bit_cast"},
    {"split_headers/buffer", "buffer buffer_allocator property::buffer::use_mutex"},
    {"split_headers/builtins_common", "clamp smoothstep"},
    {"split_headers/builtins_geometric", "normalize"},
    {"split_headers/builtins_integer", "popcount min"},
    {"split_headers/builtins_math", "sin frexp native::sin half_precision::sin"},
    {"split_headers/builtins_relational", "isnan select"},
    {"split_headers/byte", "byte"},
    {"split_headers/context", "context"},
    {"split_headers/device", "device aspect_selector gpu_selector_v"},
    {"split_headers/event", "event"},
    {"split_headers/exception", "exception_list async_handler"},
    {"split_headers/functional", "maximum"},
    {"split_headers/group_algorithms", "group_broadcast joint_reduce"},
    {"split_headers/groups", "group sub_group device_event group_barrier"},
    {"split_headers/half", "half"},
    {"split_headers/handler", "handler"},
    {"split_headers/hierarchical_parallelism", "h_item private_memory"},
    {"split_headers/image", "sampled_image host_unsampled_image_accessor no_init"},
    {"split_headers/index_space", "id item nd_item nd_range"},
    {"split_headers/interop_handle", "interop_handle"},
    {"split_headers/kernel_bundle", "kernel_bundle specialization_id get_kernel_id"},
    {"split_headers/kernel_handler", "kernel_handler"},
    {"split_headers/marray", "marray"},
    {"split_headers/math", "sin popcount clamp dot isnan"},
    {"split_headers/multi_ptr", "raw_private_ptr"},
    {"split_headers/platform", "platform"},
    {"split_headers/property_list", "property_list"},
    {"split_headers/queue", "queue property::queue::in_order"},
    {"split_headers/reduction", "reduction reducer plus"},
    {"split_headers/span", "span dynamic_extent"},
    {"split_headers/stream", "stream setw"},
    {"split_headers/type_traits",
     "is_property is_group is_device_copyable any_device_has remove_decoration known_identity"},
    {"split_headers/usm", "usm_allocator malloc_device"},
    {"split_headers/vec", "vec rounding_mode"},
    {"dynamic_addrspace_cast", "khr::dynamic_addrspace_cast"},
    {"group_interface", "khr::work_group"},
    {"max_work_group_queries", "khr::info::device::max_work_group_range"},
    {"static_addrspace_cast", "khr::static_addrspace_cast"},
    {"work_item_queries", "khr::this_nd_item"},
};

TEST_F(Headers, EachSplitHeaderStandsAlone) {
  for (const auto& [header, names] : promises) {
    std::ostringstream source;
    source << "#include <sycl/khr/" << header << ".hpp>\nstatic_assert(SYCL_KHR_SPLIT_HEADERS);\n";
    int count = 0;
    std::istringstream each(names);
    for (std::string name; each >> name;)
      source << "namespace in_" << ++count << " { using sycl::" << name << "; }\n";
    write("alone.cpp", source.str());
    EXPECT_TRUE(succeeds_quietly(compile({"-std=c++17", "-fsyntax-only", "alone.cpp"}))) << header;
  }
}

} // namespace
