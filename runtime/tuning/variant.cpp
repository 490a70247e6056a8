#include "tuning/variant.hpp"

#include "programs/digest.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace sycl::detail {
namespace {

std::optional<kernel_handle> build_packed(const build_target& target, const variant_plan& plan,
                                          std::uint32_t packing, bool may_compile) {
  kernel_source whole = plan.parts.front().profile->source;
  if (packing > 1) whole.shape = {};
  jit_job job(whole);
  job.key = digest_of(job.key, plan.trailer_offset, packing);
  for (const pi_jit_pointer& each : plan.pointers) job.key = digest_of(job.key, each);

  std::deque<jit_job> sources;
  std::vector<pi_jit_part> parts;
  parts.reserve(plan.parts.size());
  for (const auto& [profile, offset] : plan.parts)
    parts.push_back(profile->known.as_part(sources.emplace_back(profile->source), offset, job.key));
  const pi_jit_tuning tuning{parts.data(),         static_cast<std::uint32_t>(parts.size()),
                             plan.pointers.data(), static_cast<std::uint32_t>(plan.pointers.size()),
                             plan.trailer_offset,  packing};
  job.request.tuning = &tuning;
  return build_kernel(target, job, may_compile);
}

} // namespace

bool variant_plan::operator==(const variant_plan& other) const {
  const auto bytes = [](const pi_jit_pointer& each) { return bytes_of(each); };
  return packing == other.packing && pays_unpacked == other.pays_unpacked && parts == other.parts &&
         std::ranges::equal(pointers, other.pointers, {}, bytes, bytes);
}

std::optional<tuned_kernel> build_variant(const build_target& target, const variant_plan& plan,
                                          bool may_compile) {
  std::uint32_t packing = plan.packing;
  auto kernel = build_packed(target, plan, packing, may_compile);
  if (kernel && !*kernel && packing > 1 && plan.pays_unpacked)
    kernel = build_packed(target, plan, packing = 1, may_compile);
  if (!kernel) return std::nullopt;
  if (!*kernel) return tuned_kernel{};
  return tuned_kernel{*kernel, packing,
                      target.api.number(kernel->get(), PI_KERNEL_MAX_WORK_GROUP_SIZE)};
}

std::string describe(const variant_plan& plan, const tuned_kernel& built) {
  std::string text = !built.handle ? "left " : plan.parts.size() > 1 ? "fused " : "specialized ";
  std::size_t integers = 0;
  for (const variant_part& part : plan.parts) {
    text += concat(&part == plan.parts.data() ? "" : " + ", part.profile->source.code->description);
    integers += part.profile->known.integers.size();
  }
  if (!built.handle) return text + ": its accesses cannot be widened";
  std::set<std::uint32_t> classes;
  for (const pi_jit_pointer& each : plan.pointers) classes.insert(each.alias_class);
  return concat(text, ": constant integers ", integers, ", separate arrays ", classes.size(),
                ", work-items a thread ", built.packing);
}

} // namespace sycl::detail
