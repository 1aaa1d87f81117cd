// The runtime's objects, used without the C API.
#include "sim/runtime/runtime.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace warpbook::sim::runtime {
namespace {

// Each thread stores `value` at its own index.
constexpr const char* kStorePtx = R"(
.version 8.0
.target sm_75
.address_size 64
.visible .entry store(.param .u64 data, .param .u32 value) {
  .reg .b32 %r<3>;
  .reg .b64 %rd<4>;
  ld.param.u64 %rd1, [data];
  ld.param.u32 %r1, [value];
  mov.u32 %r2, %tid.x;
  mul.wide.u32 %rd2, %r2, 4;
  add.s64 %rd3, %rd1, %rd2;
  st.global.u32 [%rd3], %r1;
  ret;
})";
constexpr char kStoreStub = 0;
constexpr std::uint32_t kElements = 64;

// A runtime with one host thread, the kernel above, and a buffer for it.
struct TestProgram {
  explicit TestProgram(const GpuSpec& gpu = h100(), const char* ptx = kStorePtx)
      : runtime(gpu, {}, 13000, watch) {
    Modules& modules = runtime.modules();
    modules.add_kernel(modules.add([ptx] {
      return ptx::FatBinary{ptx, {}, {}};
    }),
                       &kStoreStub, "store");
    call([&](ApiCall& call) {
      data = runtime.allocator().allocate(call, MemoryKind::kDevice, kElements * sizeof(int));
    });
  }

  CudaError call(const std::function<void(ApiCall&)>& body) {
    return runtime.call(thread, "test", CallKind::kWork, body);
  }

  Handle create_stream() {
    Handle stream = 0;
    call([&](ApiCall& call) { stream = runtime.streams().create(call, false, 0); });
    return stream;
  }

  CudaError store(void* to, int value, Handle stream = kLegacyStream,
                  std::uint32_t threads = kElements) {
    void* arguments[] = {&to, &value};
    return call([&](ApiCall& call) {
      runtime.launcher().launch(call, &kStoreStub, {{}, {threads}, 0, stream}, arguments);
    });
  }

  CudaError synchronize() {
    return call([&](ApiCall& call) { runtime.streams().synchronize_device(call); });
  }

  int first_element() {
    int value = 0;
    call([&](ApiCall& call) {
      runtime.transfers().copy(call, {{address_of(&value)}, {address_of(data)}, {sizeof value}},
                               {});
    });
    return value;
  }

  nlohmann::json report(bool orderly = false) {
    return nlohmann::json::parse(runtime.complete_report(thread, orderly).to_json());
  }

  std::string findings(bool orderly = false) {
    std::string names;
    const nlohmann::json found = report(orderly)["findings"];
    for (const nlohmann::json& finding : found) {
      if (!names.empty()) names += ' ';
      names += finding["kind"].get<std::string>() + '/' + finding["problem"].get<std::string>();
    }
    return names;
  }

  HostWatch watch;
  Runtime runtime;
  HostThread& thread = runtime.threads().add();
  void* data = nullptr;
};

TEST(TwoRuntimes, HaveTheirOwnMemoryAndLaunches) {
  TestProgram a, b;
  ASSERT_EQ(a.store(a.data, 1), CudaError::kSuccess);
  ASSERT_EQ(b.store(b.data, 2), CudaError::kSuccess);
  ASSERT_EQ(b.store(b.data, 3), CudaError::kSuccess);
  EXPECT_EQ(a.first_element(), 1);
  EXPECT_EQ(b.first_element(), 3);
  EXPECT_EQ(a.report()["launches"].size(), 1);
  EXPECT_EQ(b.report()["launches"].size(), 2);

  const auto free_data_of_a = [&](TestProgram& by) {
    return by.call([&](ApiCall& call) { by.runtime.allocator().free(call, a.data); });
  };
  EXPECT_EQ(free_data_of_a(b), CudaError::kInvalidValue);
  EXPECT_EQ(free_data_of_a(a), CudaError::kSuccess);
  EXPECT_EQ(a.findings(/*orderly=*/true), "");
  EXPECT_EQ(b.findings(/*orderly=*/true), "invalid-pointer/free leak/memory");
}

TEST(TwoRuntimes, HaveTheirOwnStreamsAndRaces) {
  TestProgram a, b;
  const Handle first = a.create_stream();
  const Handle second = a.create_stream();
  a.store(a.data, 1, first);
  a.store(a.data, 2, second);
  EXPECT_EQ(a.findings(), "stream-race/between-streams");
  EXPECT_EQ(b.findings(), "");
  EXPECT_EQ(b.report()["work_pending"], false);
  EXPECT_EQ(b.store(b.data, 1, first), CudaError::kInvalidResourceHandle);
}

TEST(TwoRuntimes, AKernelsFaultStaysInItsOwn) {
  TestProgram a, b;
  a.store(nullptr, 1);
  EXPECT_NE(a.synchronize(), CudaError::kSuccess);
  EXPECT_NE(a.store(a.data, 1), CudaError::kSuccess);
  EXPECT_EQ(b.store(b.data, 2), CudaError::kSuccess);
  EXPECT_EQ(b.first_element(), 2);
  EXPECT_EQ(a.findings(), "invalid-pointer/null");
  EXPECT_EQ(b.findings(), "");
}

TEST(TwoRuntimes, FollowTheirOwnGpuSpec) {
  GpuSpec small = h100();
  small.max_block[0] = kElements / 2;
  small.seconds.kernel_start += 1;
  TestProgram a, b(small);
  a.store(a.data, 1, kLegacyStream, 1);
  b.store(b.data, 1, kLegacyStream, 1);
  EXPECT_NEAR(b.report()["modelled_seconds"].get<double>(),
              a.report()["modelled_seconds"].get<double>() + 1, 1e-3);
  EXPECT_EQ(a.store(a.data, 1), CudaError::kSuccess);
  EXPECT_EQ(b.store(b.data, 1), CudaError::kInvalidValue);
  EXPECT_EQ(b.findings(), "invalid-launch/block-dimension");
}

TEST(WhoseFault, AMisuseIsTheProgramsAlone) {
  TestProgram program;
  EXPECT_EQ(program.store(program.data, 1, kLegacyStream, 0), CudaError::kInvalidValue);
  EXPECT_EQ(program.findings(), "invalid-launch/empty-block");
  EXPECT_TRUE(program.report()["unsupported"].empty());
  EXPECT_TRUE(program.report()["internal_errors"].empty());
}

TEST(WhoseFault, PtxThatWeCannotReadIsOurLimit) {
  TestProgram program(h100(), ".version 8.0 .something_new");
  EXPECT_EQ(program.store(program.data, 1), CudaError::kNotSupported);
  EXPECT_EQ(program.report()["unsupported"].size(), 1);
  EXPECT_TRUE(program.report()["internal_errors"].empty());
  EXPECT_EQ(program.findings(/*orderly=*/true), "");
}

TEST(WhoseFault, AnyOtherExceptionIsOursAndExcusesWhatFollows) {
  for (const std::exception_ptr& fault :
       {std::make_exception_ptr(std::bad_alloc()), std::make_exception_ptr(std::out_of_range("at")),
        std::make_exception_ptr(std::runtime_error("does not support")),
        std::make_exception_ptr(InternalError("broken"))}) {
    TestProgram program;
    EXPECT_EQ(program.call([&](ApiCall&) { std::rethrow_exception(fault); }), CudaError::kUnknown);
    EXPECT_EQ(program.thread.last_error, CudaError::kUnknown);
    EXPECT_EQ(program.store(program.data, 1, /*stream=*/12345), CudaError::kInvalidResourceHandle);
    EXPECT_EQ(program.report()["internal_errors"].size(), 1);
    EXPECT_TRUE(program.report()["unsupported"].empty());
    EXPECT_EQ(program.findings(/*orderly=*/true), "");
  }
}

}  // namespace
}  // namespace warpbook::sim::runtime
