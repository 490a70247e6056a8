#include "objects/device_impl.hpp"
#include "support/error.hpp"

#include <sycl/ext/oneapi/filter_selector.hpp>

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

[[noreturn]] void throw_no_device(const std::vector<device>& devices) {
  std::string present;
  for (const device& dev : devices) {
    const std::string& obstacle = impl_of(dev)->why_no_kernels;
    present += concat(present.empty() ? "" : ", ", impl_of(dev)->label(), " (",
                      dev.get_info<info::device::name>(),
                      obstacle.empty() ? "" : ", which runs no SYCL kernel: ", obstacle, ')');
  }
  throw_error(errc::runtime,
              devices.empty() ? "no device is available"
                              : "the selector accepts none of the devices: ",
              present, discover().explain_absences());
}

std::uint64_t bits_of(const std::vector<aspect>& aspects) {
  std::uint64_t bits = 0;
  for (const aspect each : aspects) bits |= std::uint64_t{1} << static_cast<int>(each);
  return bits;
}

int score_if(bool is_accepted, const device& dev) {
  return is_accepted ? default_selector_v(dev) : -1;
}

} // namespace

ref<device_impl> select_device(callback<int, const device&> score) {
  const std::vector<device> devices = device::get_devices();
  ref<device_impl> best;
  int best_score = -1;
  for (const device& dev : devices) {
    if (const int points = score(dev); points > best_score) {
      best = impl_of(dev);
      best_score = points;
    }
  }
  if (!best) throw_no_device(devices);
  trace_selection(best->api(), best->platform().native(), best->native(), best_score);
  return best;
}

aspect_filter::aspect_filter(const std::vector<aspect>& required, const std::vector<aspect>& denied)
    : required_(bits_of(required)), denied_(bits_of(denied)) {}

int aspect_filter::operator()(const device& dev) const {
  const std::uint64_t present = impl_of(dev)->aspects();
  return score_if((present & required_) == required_ && (present & denied_) == 0, dev);
}

} // namespace detail

int default_selector_v(const device& dev) {
  if (!impl_of(dev)->why_no_kernels.empty()) return -1;
  // A device that OpenCL lists is faster through its own backend, if that is present too.
  const int penalty = dev.get_backend() == backend::opencl ? 10 : 0;
  return (dev.is_gpu() ? 500 : dev.is_cpu() ? 300 : 75) - penalty;
}
int cpu_selector_v(const device& dev) { return detail::score_if(dev.is_cpu(), dev); }
int gpu_selector_v(const device& dev) { return detail::score_if(dev.is_gpu(), dev); }
int accelerator_selector_v(const device& dev) {
  return detail::score_if(dev.is_accelerator(), dev);
}

device device_selector::select_device() const { return device(*this); }

detail::aspect_filter aspect_selector(const std::vector<aspect>& required,
                                      const std::vector<aspect>& denied) {
  return {required, denied};
}

namespace ext::oneapi {

filter_selector::filter_selector(const std::string& filter) {
  const std::vector<device> devices = device::get_devices();
  std::vector<detail::device_label> labels;
  labels.reserve(devices.size());
  for (const device& dev : devices) labels.push_back(impl_of(dev)->selector_label());
  for (const std::size_t place : detail::apply_filter_string(filter, labels))
    matches_.push_back(devices[place]);
}

filter_selector::filter_selector(const filter_selector&) = default;
filter_selector& filter_selector::operator=(const filter_selector&) = default;
filter_selector::~filter_selector() = default;

int filter_selector::operator()(const device& dev) const {
  return detail::score_if(std::ranges::find(matches_, dev) != matches_.end(), dev);
}

} // namespace ext::oneapi
} // namespace sycl
