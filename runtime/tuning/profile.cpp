#include "tuning/profile.hpp"

#include "programs/digest.hpp"

#include <algorithm>
#include <cstring>

namespace sycl::detail {
namespace {

template <class T>
void take(std::string_view& bytes, std::span<T> into) {
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(into.data()), into.size_bytes()));
}

} // namespace

std::uint64_t member_of(closure_bytes closure, std::uint32_t offset, std::uint32_t size) {
  std::uint64_t value = 0;
  std::memcpy(&value, &closure[offset], size);
  return value;
}

bool known_values::match(const pi_launch& launch, closure_bytes closure) const {
  for (int axis = 0; axis < 3; ++axis)
    if (global_size[axis] != 0 && global_size[axis] != launch.global_size[axis]) return false;
  return std::ranges::all_of(integers, [&](const pi_jit_integer& each) {
    return member_of(closure, each.offset, each.size) == each.value;
  });
}

pi_jit_part known_values::as_part(const jit_job& job, std::uint32_t offset, digest& key) const {
  key = digest_of(key, job.key, offset, global_size, integers.size());
  for (const pi_jit_integer& each : integers) key = digest_of(key, each);
  return {&job.request,
          offset,
          static_cast<std::uint32_t>(integers.size()),
          integers.data(),
          {global_size[0], global_size[1], global_size[2]}};
}

std::optional<kernel_profile> make_profile(const kernel_source& source, known_values known,
                                           bool may_compile) {
  kernel_profile profile(source, std::move(known));
  jit_job job(source);
  const pi_jit_part part = profile.known.as_part(job, 0, job.key);
  const pi_jit_tuning tuning{.parts = &part, .num_parts = 1};
  job.request.tuning = &tuning;
  const bool is_answered =
      job.run("pisyclJitSurvey", may_compile, "any", [&](std::string_view answer, bool) {
        std::string_view rest = answer;
        take(rest, std::span(&profile.facts, 1));
        profile.useful_integers.resize(profile.facts.num_integers);
        profile.accesses.resize(profile.facts.num_accesses);
        take(rest, std::span(profile.useful_integers));
        take(rest, std::span(profile.accesses));
        return std::string(answer);
      });
  return is_answered ? std::optional(std::move(profile)) : std::nullopt;
}

} // namespace sycl::detail
