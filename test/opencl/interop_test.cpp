// The specification's OpenCL interop.
#include <support/errors.hpp>
#include <support/shared_array.hpp>

#include <sycl/backend/opencl.hpp>
#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

using support::throws;
using sycl::bundle_state;
using sycl::errc;
using sycl::opencl::get_reference_count;
using testing::ElementsAre;

namespace {

constexpr auto opencl = sycl::backend::opencl;

/// All is in a context that the program made.
class OpenClInterop : public testing::Test {
protected:
  ~OpenClInterop() override {
    for (const cl_program each : programs) clReleaseProgram(each);
    clReleaseContext(native);
  }

  cl_program source(const char* text) {
    return programs.emplace_back(clCreateProgramWithSource(native, 1, &text, nullptr, nullptr));
  }

  sycl::device device;
  cl_device_id id = sycl::get_native<opencl>(device);
  cl_context native = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  sycl::context context = sycl::make_context<opencl>(native);
  sycl::queue q{context, device};
  std::vector<cl_program> programs;
};

TEST_F(OpenClInterop, HandlesComeBackRetained) {
  EXPECT_EQ(sycl::make_device<opencl>(id), device);
  EXPECT_EQ(sycl::make_platform<opencl>(sycl::get_native<opencl>(device.get_platform())),
            device.get_platform());
  const cl_uint before = get_reference_count(native);
  EXPECT_EQ(sycl::get_native<opencl>(context), native);
  EXPECT_EQ(get_reference_count(native), before + 1);
  clReleaseContext(native);
  EXPECT_TRUE(sycl::opencl::has_extension(device, "cl_khr_il_program"));
  EXPECT_FALSE(sycl::opencl::has_extension(device, "cl_khr_il"));
  EXPECT_TRUE(throws(errc::invalid, "null", [] { sycl::make_context<opencl>(nullptr); }));
}

TEST_F(OpenClInterop, AnOutOfOrderQueueKeepsTheOrderOfSyclCommands) {
  const cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  const cl_command_queue own = clCreateCommandQueueWithProperties(native, id, unordered, nullptr);
  EXPECT_TRUE(throws(errc::invalid, "another context",
                     [&] { sycl::make_queue<opencl>(own, sycl::context(device)); }));
  sycl::queue adopted = sycl::make_queue<opencl>(own, context);
  clReleaseCommandQueue(own);
  support::shared_array<unsigned> value(adopted, 1, 0);
  unsigned expected = 0;
  for (unsigned step = 0; step < 200; expected = expected * 3 + step++)
    adopted.single_task([step, at = value.data()] { *at = *at * 3 + step; });
  EXPECT_THAT(value.values(), ElementsAre(expected));
}

TEST_F(OpenClInterop, UserEventsOfAnyContextHoldACommandBack) {
  const cl_context other = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  const std::vector gates{clCreateUserEvent(native, nullptr), clCreateUserEvent(other, nullptr)};
  const sycl::event first = sycl::make_event<opencl>({gates[0]}, context);
  EXPECT_THAT(sycl::get_native<opencl>(first), ElementsAre(gates[0]));
  clReleaseEvent(gates[0]);
  const sycl::event done = q.single_task(sycl::make_event<opencl>(gates, context), [] {});
  for (const cl_event gate : gates) {
    EXPECT_NE(done.get_info<sycl::info::event::command_execution_status>(),
              sycl::info::event_command_status::complete);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
  }
  done.wait();
  clReleaseContext(other);
}

TEST_F(OpenClInterop, ABufferIsReadAndWrittenBackAndAHostTaskGetsOneToo) {
  std::vector<int> values{1, 2, 3, 4};
  const cl_mem memory = clCreateBuffer(native, CL_MEM_COPY_HOST_PTR, 16, values.data(), nullptr);
  {
    auto buffer = sycl::make_buffer<opencl, int>(memory, context);
    EXPECT_THAT(sycl::get_native<opencl>(buffer), ElementsAre(memory));
    clReleaseMemObject(memory);
    q.submit([&](sycl::handler& h) {
      const sycl::accessor all(buffer, h);
      h.host_task([=](const sycl::interop_handle& task) {
        const cl_mem view = task.get_native_mem<opencl>(all).front();
        clEnqueueCopyBuffer(task.get_native_queue<opencl>(), view, view, 0, 12, 4, 0, nullptr,
                            nullptr);
      });
    });
    q.submit([&](sycl::handler& h) {
      h.parallel_for(4, [all = sycl::accessor(buffer, h)](std::size_t i) { all[i] *= 10; });
    });
  }
  const cl_command_queue reader = sycl::get_native<opencl>(q);
  clEnqueueReadBuffer(reader, memory, CL_TRUE, 0, 16, values.data(), 0, nullptr, nullptr);
  EXPECT_THAT(values, ElementsAre(10, 20, 30, 10));
  clReleaseCommandQueue(reader);
  clReleaseMemObject(memory);
}

TEST_F(OpenClInterop, ImagesKeepTheirFormatAndWriteBack) {
  std::vector<cl_uchar> texels{255, 0, 0, 255, 0, 0, 0, 0};
  const cl_image_format format{CL_BGRA, CL_UNORM_INT8};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 1, 2};
  const cl_mem memory =
      clCreateImage(native, CL_MEM_COPY_HOST_PTR, &format, &shape, texels.data(), nullptr);
  EXPECT_TRUE(throws(errc::invalid, "not a buffer",
                     [&] { sycl::make_buffer<opencl, int>(memory, context); }));
  {
    auto source = sycl::make_sampled_image<opencl, 2>(
        memory, context,
        {sycl::addressing_mode::clamp, sycl::coordinate_normalization_mode::unnormalized,
         sycl::filtering_mode::nearest});
    auto target = sycl::make_unsampled_image<opencl, 2>(memory, context);
    EXPECT_EQ(target.get_range(), sycl::range(1, 2));
    q.submit([&](sycl::handler& h) {
      const auto in = source.get_access<sycl::float4>(h);
      const auto out = target.get_access<sycl::float4, sycl::access_mode::write>(h);
      h.single_task(
          [=] { out.write(sycl::int2(0, 1), {in.read(sycl::float2(0.5F)).z(), 0, 0, 0}); });
    });
    EXPECT_EQ(source.get_host_access<sycl::float4>().read(sycl::float2(0.5F)).z(), 1);
  }
  const cl_command_queue reader = sycl::get_native<opencl>(q);
  const std::size_t origin[3] = {}, region[] = {1, 2, 1};
  clEnqueueReadImage(reader, memory, CL_TRUE, origin, region, 0, 0, texels.data(), 0, nullptr,
                     nullptr);
  EXPECT_THAT(texels, ElementsAre(255, 0, 0, 255, 0, 0, 255, 0));
  clReleaseCommandQueue(reader);
  clReleaseMemObject(memory);
}

TEST_F(OpenClInterop, SourcesAreCompiledLinkedAndLaunchedWithEveryKindOfArgument) {
  const auto library = sycl::make_kernel_bundle<opencl, bundle_state::input>(
      source("int twice(int x) { return 2 * x; }"), context);
  const auto user = sycl::make_kernel_bundle<opencl, bundle_state::object>(source(R"(
    int twice(int x);
    kernel void turn(global int* out, local int* a, global int* usm, local int* b, global int* mem, int step) {
      const size_t i = get_local_id(0), other = get_local_size(0) - 1 - i;
      a[i] = usm[i];
      b[i] = mem[i];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = twice(a[other]) + b[other] + step;
    })"),
                                                                           context);
  const auto linked = sycl::link({sycl::compile(library), user});
  ASSERT_EQ(linked.get_kernel_ids().size(), 1);
  const sycl::kernel turn = linked.get_kernel(linked.get_kernel_ids()[0]);
  EXPECT_EQ(turn.get_info<sycl::info::kernel::num_args>(), 6);

  int hundreds[] = {100, 200, 300};
  const cl_mem memory =
      clCreateBuffer(native, CL_MEM_COPY_HOST_PTR, sizeof hundreds, hundreds, nullptr);
  support::shared_array<int> usm(q, 3, 0);
  usm[0] = 5;
  sycl::buffer<int> out(3);
  q.submit([&](sycl::handler& h) {
    h.set_args(sycl::accessor(out, h), sycl::local_accessor<int>(3, h), usm.data(),
               sycl::local_accessor<int>(3, h), memory, 1);
    h.parallel_for(sycl::nd_range<1>(3, 3), turn);
  });
  const sycl::host_accessor seen(out);
  EXPECT_THAT(std::vector(seen.begin(), seen.end()), ElementsAre(301, 201, 111));
  clReleaseMemObject(memory);

  const cl_kernel handle = sycl::get_native<opencl>(turn);
  const auto again = sycl::opencl::create_bundle(context, {device}, std::vector{handle});
  clReleaseKernel(handle);
  EXPECT_EQ(again.get_kernel(again.get_kernel_ids().at(0)).get_info<sycl::info::kernel::num_args>(),
            6);
  const cl_program executable = programs.emplace_back(sycl::get_native<opencl>(again).at(0));
  EXPECT_TRUE(throws(errc::invalid, "past the state", [&] {
    sycl::make_kernel_bundle<opencl, bundle_state::input>(executable, context);
  }));
}

TEST_F(OpenClInterop, BuiltProgramsJoinABundleAndKernelsSeeTheRangesDimensions) {
  const cl_program built = source("kernel void dimensions(global int* n) { *n = get_work_dim(); }");
  ASSERT_EQ(clBuildProgram(built, 1, &id, "", nullptr, nullptr), CL_SUCCESS);
  const auto both = sycl::opencl::create_bundle<bundle_state::executable>(
      context, {device}, {built, source("kernel void other() {}")});
  ASSERT_EQ(both.get_kernel_ids().size(), 2);
  const auto ids = both.get_kernel_ids();
  const auto wanted = std::ranges::find_if(ids, [](const sycl::kernel_id& each) {
    return std::string_view(each.get_name()).find("dimensions") != std::string_view::npos;
  });
  ASSERT_NE(wanted, ids.end());
  support::shared_array<int> seen(q, 1, 0);
  q.submit([&](sycl::handler& h) {
     h.set_args(seen.data());
     h.parallel_for(sycl::range{1, 1}, both.get_kernel(*wanted));
   }).wait();
  EXPECT_EQ(seen[0], 2);
}

TEST_F(OpenClInterop, ANativeBufferKeepsItsMemoryAfterTheSyclOneEnds) {
  const auto filled = [&](int value) {
    sycl::buffer<int> values(100);
    q.submit([&](sycl::handler& h) { h.fill(sycl::accessor(values, h), value); }).wait();
    return values;
  };
  const cl_mem kept = sycl::get_native<opencl>(filled(1)).at(0);
  q.wait();
  const sycl::buffer<int> next = filled(2);
  const cl_command_queue own = sycl::get_native<opencl>(q);
  int first = 0;
  clEnqueueReadBuffer(own, kept, CL_TRUE, 0, sizeof first, &first, 0, nullptr, nullptr);
  EXPECT_EQ(first, 1);
  clReleaseMemObject(kept);
  clReleaseCommandQueue(own);
}

TEST_F(OpenClInterop, ABuildErrorHasTheLogAndTheCode) {
  try {
    sycl::opencl::create_bundle<bundle_state::executable>(
        context, {device}, {source("kernel void k() { mistake(); }")});
    FAIL() << "it was built";
  } catch (const sycl::exception& error) {
    EXPECT_EQ(error.code(), errc::build);
    EXPECT_THAT(error.what(), testing::HasSubstr("mistake"));
    EXPECT_EQ(sycl::opencl::get_error_code(error), CL_BUILD_PROGRAM_FAILURE);
  }
}

} // namespace
