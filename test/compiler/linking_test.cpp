#include "programs/libraries.hpp"

#include <support/process.hpp>
#include <support/shared_array.hpp>

#include <gmock/gmock.h>

#include <dlfcn.h>

namespace {

using testing::ElementsAre;

void launch(sycl::queue& queue, int* result) {
  queue.single_task([=] { *result = 1; });
}

TEST(Linking, KernelsOfOneNameInTwoFilesStayApart) {
  sycl::queue queue;
  support::shared_array<int> results(queue, 2);
  launch(queue, &results[0]);
  launch_twin(queue, &results[1]);
  EXPECT_THAT(results.values(), ElementsAre(1, 2));
}

TEST(Linking, ExternalFunctionsComeFromStaticAndSharedLibraries) {
  sycl::queue queue;
  support::shared_array<int> results(queue, 3);
  queue.parallel_for(3, [out = results.data()](sycl::id<1> id) {
    const int i = static_cast<int>(id);
    out[i] = from_archive(i) + from_shared(i);
  });
  EXPECT_THAT(results.values(), ElementsAre(11, 22, 33));
}

TEST(Linking, AModuleMayBeClosedWithWorkPendingAndOpenedAgain) {
  sycl::queue queue;
  support::shared_array<int> results(queue, 6);
  for (int round = 0; round < 6; ++round) {
    const std::string path = support::program_folder() / "../lib" /
                             ("liblinking_module_" + std::to_string(round % 2 + 1) + ".so");
    void* module = dlopen(path.c_str(), RTLD_NOW);
    ASSERT_NE(module, nullptr) << dlerror();
    reinterpret_cast<decltype(&launch_module)>(dlsym(module, "launch_module"))(queue,
                                                                               &results[round]);
    dlclose(module);
    EXPECT_EQ(dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr) << "it is still mapped";
  }
  EXPECT_THAT(results.values(), ElementsAre(1, 2, 1, 2, 1, 2));
}

TEST(Linking, AKernelNameNeedNotBeAscii) {
  sycl::queue queue;
  support::shared_array<int> results(queue, 1);
  queue.single_task<class größe>([out = results.data()] { *out = 7; });
  EXPECT_THAT(results.values(), ElementsAre(7));
}

} // namespace
