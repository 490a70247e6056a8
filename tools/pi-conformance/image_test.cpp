// Images in the texture units.
#include "fixture.hpp"

namespace conformance {
namespace {

struct Image : device_fixture {};
DEVICE_SUITE(Image);

TEST_P(Image, KeepsItsTexelsAndItsReferences) {
  for (const pi_image_desc desc :
       {pi_image_desc{1, {33, 1, 1}, PI_CHANNEL_UNORM, 8, 132, 132, 1, PI_ADDRESS_EDGE},
        {2, {33, 5, 1}, PI_CHANNEL_UINT, 16, 264, 1320},
        {3, {8, 5, 3}, PI_CHANNEL_FLOAT, 32, 128, 640}}) {
    pi_mem image = nullptr;
    std::uint64_t handle = 0;
    CALL_OPTIONAL(piMemImageCreate, context, device, &desc, &image, &handle);
    ASSERT_TRUE(pi.piMemRetain && pi.piMemRelease && pi.piEnqueueMemImageWrite &&
                pi.piEnqueueMemImageRead);
    at_end([image] { return pi.piMemRelease(image); });
    EXPECT_EQ(handle >> 63, 0U);
    CALL(piMemRetain, image);
    CALL(piMemRelease, image);

    const bytes texels = random_bytes(desc.slice_pitch * desc.extent[2]);
    bytes seen(texels.size());
    pi_event written = nullptr, read = nullptr;
    CALL(piEnqueueMemImageWrite, queue, image, texels.data(), 0, nullptr, &written);
    CALL(piEnqueueMemImageRead, make_queue(), image, seen.data(), 1, &written, &read);
    own(written);
    wait(own(read));
    EXPECT_TRUE(seen == texels) << desc.dimensions << " dimensions";
  }
}

} // namespace
} // namespace conformance
