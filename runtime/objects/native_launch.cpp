// A command group whose kernel was made from a native one, and has its arguments set one by one.
#include "objects/command_group.hpp"
#include "support/error.hpp"

namespace sycl::detail {
namespace {

/// A native kernel does not test its ids, so its work-groups must divide the range.
std::uint32_t dividing_size(std::size_t extent, std::size_t most) {
  std::size_t size = std::min({extent, most, std::size_t{256}});
  while (extent % size != 0) --size;
  return size;
}

} // namespace

void command_group::set_argument(int index, std::span<const std::byte> bytes, pi_argument_kind kind,
                                 accessor_impl* accessor) {
  if (index < 0) throw_error(errc::kernel_argument, "a kernel has no argument ", index);
  if (has_command_)
    throw_error(errc::invalid, "a kernel's arguments must be set before its launch");
  arguments_[index] = {{bytes.begin(), bytes.end()}, kind, accessor};
}

void command_group::set_native_kernel(const kernel& object, const launch_shape& shape) {
  const bundle_impl& bundle = *impl_of(bundle_of(object));
  const kernel_code& code = *identity_of(object);
  if (!code.is_native) {
    throw_error(errc::invalid, "only a built-in or an interop kernel can be launched as a kernel "
                               "object; pass the function, with use_kernel_bundle if need be");
  }
  if (bundle.context.get() != &queue_.lanes->context())
    throw_error(errc::invalid, "the kernel is of another context than the queue's");
  if (std::ranges::count(shape.global_size, 0) != 0)
    return set_command(node_type::kernel, device_work());
  check_shape(code.description, shape, device());

  native_launch work{bundle.native.kernels.at(&code),
                     {.local_memory_size = local_memory_,
                      .dimensions = static_cast<std::uint32_t>(shape.dimensions)}};
  std::ranges::copy(shape.global_size, work.launch.global_size);
  std::ranges::copy(shape.local_size, work.launch.local_size);
  if (!shape.has_groups) {
    work.launch.local_size[0] =
        dividing_size(shape.global_size[0],
                      device().api().number(work.kernel.get(), PI_KERNEL_MAX_WORK_GROUP_SIZE));
  }

  std::vector<std::byte> payload;
  for (const auto& [index, argument] : arguments_) {
    if (index != std::ssize(work.argument_sizes))
      throw_error(errc::kernel_argument, "argument ", work.argument_sizes.size(),
                  " of the kernel was not set");
    if (argument.accessor) captured_.push_back({payload.size(), argument.accessor.get()});
    payload.insert(payload.end(), argument.bytes.begin(), argument.bytes.end());
    work.argument_sizes.push_back(argument.bytes.size());
    work.argument_kinds.push_back(argument.kind);
  }
  set_command(node_type::kernel, device_work{std::move(work)}, payload);
}

} // namespace sycl::detail
