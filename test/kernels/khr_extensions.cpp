// The sycl_khr extensions that kernels use.
#include "fixture.hpp"

namespace {

using testing::Each;
using KhrExtensions = kernel_test;

TEST_F(KhrExtensions, QueriesGiveTheKernelsOwnItemWithAnOffsetOrAReduction) {
  const sycl::nd_range<2> space({600, 12}, {3, 4}, {7, 1});
  const auto agrees = [](sycl::nd_item<2> it) {
    const sycl::nd_item<2> found = sycl::khr::this_nd_item<2>();
    return found == it && found.get_global_id() == it.get_global_id() &&
           sycl::khr::this_group<2>() == it.get_group() &&
           sycl::khr::this_sub_group() == it.get_sub_group();
  };
  int* const out = shared<int>(7200);
  q.parallel_for(space, [=](sycl::nd_item<2> it) {
     out[it.get_global_linear_id()] = agrees(it) ? 1 : 0;
   }).wait();
  EXPECT_THAT(elements(out, 7200), Each(1));
  q.parallel_for(space, sycl::reduction(out, sycl::plus<>()), [=](sycl::nd_item<2> it, auto& sum) {
     sum += agrees(it) ? 1 : 0;
   }).wait();
  EXPECT_EQ(*out, 7201);
}

TEST_F(KhrExtensions, TheGroupInterfaceDescribesTheSameGroups) {
  int* const out = shared<int>(6 * 40);
  q.parallel_for(sycl::nd_range<2>({6, 40}, {2, 20}), [=](sycl::nd_item<2> it) {
     const sycl::khr::work_group g = it.get_group();
     const sycl::khr::sub_group sub = it.get_sub_group();
     const auto member = get_member_item(g);
     out[it.get_global_linear_id()] =
         g.id() * member.range() + member.id() == it.get_global_id() && g.size() == 40 &&
         g.range() == sycl::range(3, 2) && leader_of(g) == (member.linear_id() == 0) &&
         leader_of(member) &&
         sub.linear_id() * sub.max_size() + get_member_item(sub).linear_id() ==
             member.linear_id() &&
         sycl::reduce_over_group(sycl::group<2>(g), 1, sycl::plus<>()) == 40;
   }).wait();
  EXPECT_THAT(elements(out, 6 * 40), Each(1));
}

TEST_F(KhrExtensions, AStaticCastKeepsTheAddress) {
  int* const value = shared(1, 41);
  q.single_task([=] { ++*sycl::khr::static_addrspace_cast<sycl::addrspace_global>(value); }).wait();
  EXPECT_EQ(*value, 42);
}

TEST_F(KhrExtensions, TheLargestCountOfGroupsLeavesRoomForTheLargestGroups) {
  namespace limits = sycl::khr::info::device;
  const sycl::device device = q.get_device();
  const std::size_t groups = device.get_info<limits::max_work_group_range_size>();
  EXPECT_EQ(device.get_info<limits::max_work_group_range<2>>(), sycl::range(groups, groups));
  EXPECT_GT(groups, UINT32_MAX);
  EXPECT_LE(groups, PTRDIFF_MAX / device.get_info<sycl::info::device::max_work_group_size>());
}

} // namespace
