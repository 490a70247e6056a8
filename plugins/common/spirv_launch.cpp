#include "common/spirv_launch.hpp"

#include "common/error.hpp"

#include <cstring>

namespace pi {
namespace {

constexpr std::pair<bool spirv_traits::*, std::string_view> markers[] = {
    {&spirv_traits::is_from_jit, PI_SPIRV_FROM_JIT},
    {&spirv_traits::uses_local, PI_SPIRV_USES_LOCAL},
    {&spirv_traits::may_fail, PI_SPIRV_MAY_FAIL},
    {&spirv_traits::prints, PI_GPU_PRINTS},
    {&spirv_traits::has_flat_groups, PI_SPIRV_FLAT_GROUPS}};

std::uint32_t offset_in(const pi_bytes& argument) {
  if (argument.size != sizeof(std::uint32_t))
    throw error(PI_ERROR_INVALID_KERNEL_ARGS, "a local argument is not a 32-bit offset");
  std::uint32_t offset = 0;
  std::memcpy(&offset, argument.data, sizeof offset);
  return offset;
}

} // namespace

spirv_traits::spirv_traits(std::string_view module) {
  for (const auto& [trait, marker] : markers)
    this->*trait = module.find(marker) != std::string_view::npos;
}

std::string spirv_traits::text() const {
  std::string all;
  for (const auto& [trait, marker] : markers)
    if (this->*trait) all.append(marker).push_back(' ');
  return all;
}

std::string spirv_traits::symbol_of(std::string name) const {
  if (is_from_jit) std::ranges::transform(name, name.begin(), pi_gpu_symbol_character);
  return name;
}

std::string spirv_architecture::text() const {
  return "spirv64 group=" + std::to_string(max_work_group_size) +
         " sub-group=" + std::to_string(sub_group_size) + (is_cpu ? " cpu" : "") +
         (has_fp16 ? " fp16" : "") + (has_float_atomics ? " float-atomics" : "") +
         (is_exact ? " exact" : "") + (has_system_scope ? "" : " device-scope");
}

spirv_argument::spirv_argument(const pi_gpu_launch& place, const pi_launch& launch) {
  if (launch.num_args != 1 || launch.args[0].size > PI_SPIRV_MAX_CLOSURE_SIZE)
    throw error(PI_ERROR_INVALID_KERNEL_ARGS,
                "the kernel takes one argument, its closure, of at most " +
                    std::to_string(PI_SPIRV_MAX_CLOSURE_SIZE) + " bytes");
  const pi_bytes closure = launch.args[0];
  const pi_spirv_launch head{place, launch.local_memory_size};
  size_ = (sizeof head + closure.size + 7) / 8 * 8;
  if (size_ > small_.size()) large_.resize(size_);
  std::byte* const start = is_by_value() ? small_.data() : large_.data();
  std::memset(start + size_ - 8, 0, 8);
  std::memcpy(start, &head, sizeof head);
  std::memcpy(start + sizeof head, closure.data, closure.size);
}

std::size_t local_argument_size(const pi_launch& launch, std::uint32_t index) {
  const std::size_t begin = offset_in(launch.args[index]);
  std::size_t end = std::max(launch.local_memory_size, begin + 1);
  for (std::uint32_t other = 0; other < launch.num_args; ++other)
    if (launch.arg_kinds[other] == PI_ARGUMENT_LOCAL && offset_in(launch.args[other]) > begin)
      end = std::min<std::size_t>(end, offset_in(launch.args[other]));
  return end - begin;
}

} // namespace pi
