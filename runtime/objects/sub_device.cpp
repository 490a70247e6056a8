// Partitioning a device, and the queries about that.
#include "objects/device_impl.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace sycl {
namespace {

using domain = info::partition_affinity_domain;
using scheme = info::partition_property;

constexpr std::pair<domain, pi_partition> domains[] = {{domain::numa, PI_PARTITION_NUMA},
                                                       {domain::L4_cache, PI_PARTITION_L4_CACHE},
                                                       {domain::L3_cache, PI_PARTITION_L3_CACHE},
                                                       {domain::L2_cache, PI_PARTITION_L2_CACHE},
                                                       {domain::L1_cache, PI_PARTITION_L1_CACHE}};

constexpr std::pair<scheme, std::uint64_t> schemes[] = {
    {scheme::partition_equally, PI_PARTITION_EQUALLY},
    {scheme::partition_by_counts, PI_PARTITION_BY_COUNTS},
    {scheme::partition_by_affinity_domain, ~std::uint64_t{PI_PARTITION_NUMA - 1}}};

/// The names in `table` of some pi_partition bits.
template <class Table>
auto names_of(const Table& table, std::uint64_t bits) {
  std::vector<typename std::remove_extent_t<Table>::first_type> names;
  for (const auto& [name, mask] : table)
    if ((bits & mask) != 0) names.push_back(name);
  return names;
}

std::uint64_t partitions_of(const device& dev) {
  return impl_of(dev)->api().partitions(impl_of(dev)->native());
}

void check_support(const device& dev, pi_partition by, const char* how) {
  if ((partitions_of(dev) & by) == 0)
    detail::throw_error(errc::feature_not_supported, impl_of(dev)->label(),
                        " cannot be partitioned ", how);
}

} // namespace

std::vector<device> detail::device_impl::partition(pi_partition by,
                                                   std::span<const std::uint64_t> counts) {
  std::vector<device> made;
  for (const pi_device handle : api().partition(native(), by, counts)) {
    const std::lock_guard lock(parts_mutex_);
    auto known = std::ranges::find(parts_, handle, [](const auto& part) { return part->native(); });
    if (known == parts_.end()) {
      device_label label = found_.label;
      label.sub_path.push_back(made.size());
      known = parts_.emplace(known, new device_impl(platform_, {handle, label}, this, by));
    }
    made.emplace_back(*known);
  }
  return made;
}

detail::device_impl* detail::device_impl::find(pi_device handle) {
  return find_if([&](const device_impl& each) { return each.native() == handle; });
}

detail::device_impl*
detail::device_impl::find_if(const std::function<bool(const device_impl&)>& is_wanted) {
  if (is_wanted(*this)) return this;
  const std::lock_guard lock(parts_mutex_);
  for (const auto& part : parts_)
    if (device_impl* found = part->find_if(is_wanted)) return found;
  return nullptr;
}

std::vector<device> device::partition(std::size_t count) const {
  check_support(*this, PI_PARTITION_EQUALLY, "equally");
  const std::size_t units = impl_->limits.compute_units;
  if (count == 0 || count > units)
    detail::throw_error(errc::invalid, "a sub-device of ", impl_->label(), " has from 1 to ", units,
                        " compute units, not ", count);
  return impl_->partition(PI_PARTITION_EQUALLY, std::vector<std::uint64_t>(units / count, count));
}

std::vector<device> device::partition(const std::vector<std::size_t>& counts) const {
  check_support(*this, PI_PARTITION_BY_COUNTS, "by counts");
  std::vector<std::uint64_t> positive = counts;
  std::erase(positive, 0);
  return impl_->partition(PI_PARTITION_BY_COUNTS, positive);
}

std::vector<device> device::partition(domain wanted) const {
  pi_partition by{};
  if (wanted == domain::next_partitionable) by = impl_->api().next_domain(impl_->native());
  for (const auto& [name, bit] : domains)
    if (name == wanted) by = bit;
  check_support(*this, by, "by that affinity domain");
  return impl_->partition(by, {});
}

namespace info::device {

sycl::device parent_device::query(const sycl::device& self) {
  if (auto* parent = impl_of(self)->parent) return sycl::device(detail::ref(parent));
  detail::throw_error(errc::invalid, impl_of(self)->label(),
                      " has no parent, since it is not a sub-device");
}

std::uint32_t partition_max_sub_devices::query(const sycl::device& self) {
  return partitions_of(self) == 0 ? 0 : impl_of(self)->limits.compute_units;
}

std::vector<scheme> partition_properties::query(const sycl::device& self) {
  return names_of(schemes, partitions_of(self));
}

std::vector<domain> partition_affinity_domains::query(const sycl::device& self) {
  auto names = names_of(domains, partitions_of(self));
  if (!names.empty()) names.push_back(domain::next_partitionable);
  return names;
}

scheme partition_type_property::query(const sycl::device& self) {
  const auto names = names_of(schemes, impl_of(self)->made_by);
  return names.empty() ? scheme::no_partition : names.front();
}

domain partition_type_affinity_domain::query(const sycl::device& self) {
  const auto names = names_of(domains, impl_of(self)->made_by);
  return names.empty() ? domain::not_applicable : names.front();
}

} // namespace info::device
} // namespace sycl
