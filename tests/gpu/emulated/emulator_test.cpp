// The emulator itself: it must compute what the PTX manual says, and object to what a GPU would.
#include <cuda_runtime_api.h>

#include <array>
#include <bit>
#include <thread>

#include "gpu/emulated/common.hpp"

namespace stiction::test {
namespace {

using Values = std::vector<std::uint64_t>;

// A kernel whose threads each run `body`, and then store %d0 in their own element of an array.
class PtxKernel {
 public:
  explicit PtxKernel(const std::string& body, const std::string& functions = "") {
    const std::string ptx = ".version 8.0 .target sm_75 .address_size 64\n" + functions + R"(
      .visible .entry test(.param .u64 array) {
        .reg .b32 %r<4>, %id; .reg .b64 %d<4>, %own; .reg .pred %p<3>;
        mov.u32 %id, %tid.x; ld.param.u64 %own, [array]; mad.wide.u32 %own, %id, 8, %own;
        )" + body + "\nst.global.u64 [%own], %d0; ret; }";
    status = cudaLibraryLoadData(&library_, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
    if (status == cudaSuccess) status = cudaLibraryGetKernel(&entry, library_, "test");
  }
  PtxKernel(const PtxKernel&) = delete;
  PtxKernel& operator=(const PtxKernel&) = delete;
  ~PtxKernel() {
    if (library_ != nullptr) cudaLibraryUnload(library_);
  }

  Values run(unsigned threads, cudaStream_t stream = nullptr) {
    Values values(threads);
    void* array = nullptr;
    std::array<void*, 1> arguments{static_cast<void*>(&array)};
    if (status == cudaSuccess) status = cudaMalloc(&array, 8 * values.size());
    if (status == cudaSuccess)
      status = cudaLaunchKernel(entry, 1, threads, arguments.data(), 0, stream);
    if (status == cudaSuccess) {
      status = cudaMemcpy(values.data(), array, 8 * values.size(), cudaMemcpyDeviceToHost);
    }
    cudaFree(array);
    return values;
  }

  cudaError_t status;
  cudaKernel_t entry = nullptr;

 private:
  cudaLibrary_t library_ = nullptr;
};

// How a kernel of 32 threads ends on a fresh GPU, and what the emulator says.
Verdict ends_with(const std::string& body, cudaError_t error, const Words& words) {
  emulator::reset(two_gpus());
  ::testing::internal::CaptureStderr();
  PtxKernel kernel(body);
  kernel.run(32);
  const std::string said = ::testing::internal::GetCapturedStderr();
  if (kernel.status == error) return mentions(said, words);
  return ::testing::AssertionFailure() << cudaGetErrorName(kernel.status) << ": " << said;
}

using Emulator = EmulatedTest;

TEST_F(Emulator, GivesTheManualsResultsOf32Bits) {
  const std::vector<std::pair<std::string, std::uint32_t>> cases{
      {"prmt.b32 %r0, 0x33221100, 0x77669544, 0xD150;", 0xFF119500},
      {"bfe.u32 %r0, 0xABCD1234, 20, 8;", 0xBC},
      {"bfe.s32 %r0, 0xABCD1234, 20, 8;", 0xFFFFFFBC},
      {"bfe.s32 %r0, 0x80000000, 40, 8;", 0xFFFFFFFF},
      {"bfi.b32 %r0, 0xFF5, 0x11111111, 8, 4;", 0x11111511},
      {"lop3.b32 %r0, 0xF0, 0xCC, 0xAA, 0x1A;", 0x1A},
      {"shf.l.wrap.b32 %r0, 0x12345678, 0x9ABCDEF0, 36;", 0xABCDEF01},
      {"shf.r.clamp.b32 %r0, 0x12345678, 0x9ABCDEF0, 36;", 0x9ABCDEF0},
      {"shr.s32 %r0, -8, 99;", 0xFFFFFFFF},
      {"shl.b32 %r1, 0xC0000001, 1; shr.u32 %r0, %r1, 1;", 0x40000001},
      {"mul.hi.s32 %r0, -2, 3;", 0xFFFFFFFF},
      {"mul.hi.u32 %r0, -2, 3;", 2},
      {"add.cc.u32 %r1, -1, 2; addc.u32 %r0, 5, 0;", 6},
      {"sub.cc.u32 %r1, 1, 2; subc.u32 %r0, 5, 0;", 4},
      {"bfind.s32 %r0, -17;", 4},
      {"brev.b32 %r0, 6;", 0x60000000},
      {"cvt.s32.s8 %r0, 0x180;", 0xFFFFFF80},
      {"cvt.rni.s32.f32 %r0, 0f40200000;", 2},
      {"cvt.rzi.u32.f32 %r0, 0fBF800000;", 0},
      {"cvt.rzi.s32.f32 %r0, 0f7FC00000;", 0},
      {"cvt.rzi.s32.f64 %r0, 0d7FF8000000000000;", 0x80000000},
      {"cvt.rn.f32.u32 %r0, -1;", 0x4F800000},
      {"cvt.rz.f32.u32 %r0, -1;", 0x4F7FFFFF},
      {"add.rp.f32 %r0, 0f3F800000, 0f00000001;", 0x3F800001},
      {"add.rp.ftz.f32 %r0, 0f3F800000, 0f00000001;", 0x3F800000},
      // (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46 only if it is rounded once.
      {"fma.rn.f32 %r0, 0f3F800001, 0f3F800001, 0fBF800002;", 0x28800000},
      {"min.f32 %r0, 0f00000000, 0f80000000;", 0x80000000},
      {"max.f32 %r0, 0f7FC00000, 0fBF800000;", 0xBF800000},
      {"setp.ltu.f32 %p0|%p1, 0f7FC00000, 0f00000000; selp.b32 %r0, 1, 2, %p1;", 2},
      {"setp.lt.s32 %p0, -1, 0; setp.eq.and.s32 %p1, 1, 1, !%p0; selp.b32 %r0, 1, 2, %p1;", 2},
      {"mov.b64 {_, %r0}, 0x1122334455667788;", 0x11223344},
      {"t: .branchtargets a, b; brx.idx 1, t; a: trap; b: mov.u32 %r0, 7;", 7}};
  for (const auto& [body, expected] : cases) {
    EXPECT_EQ(PtxKernel(body + "cvt.u64.u32 %d0, %r0;").run(1)[0], expected) << body;
  }
}

TEST_F(Emulator, JoinsThreadsThatPartedForShufflesAndBarriers) {
  // Each thread counts up to its number, takes its neighbour's count, and adds the odd threads.
  const Values values = PtxKernel(R"(
      mov.u32 %r0, 0;
      again: setp.lt.u32 %p0, %r0, %id; @%p0 add.u32 %r0, %r0, 1; @%p0 bra again;
      shfl.sync.bfly.b32 %r0, %r0, 1, 31, -1;
      and.b32 %r1, %id, 1; setp.ne.u32 %p1, %r1, 0; bar.red.popc.u32 %r2, 0, %p1;
      add.u32 %r0, %r0, %r2; cvt.u64.u32 %d0, %r0;)")
                            .run(70);
  for (std::size_t thread = 0; thread < values.size(); ++thread) {
    EXPECT_EQ(values[thread], (thread ^ 1U) + 35);
  }
}

TEST_F(Emulator, ReportsTheStackOfAKernelWithItsCalls) {
  PtxKernel kernel(R"(
      .local .align 8 .b8 own[4000];
      { .param .b64 in; .param .b64 out; st.param.b64 [in], 20;
        call.uni (out), twice, (in); ld.param.b64 %d0, [out]; })",
                   R"(
      .func (.param .b64 result) twice(.param .b64 value) {
        .local .align 8 .b8 more[96]; .reg .b64 %d<1>;
        ld.param.b64 %d0, [value]; add.s64 %d0, %d0, %d0; st.param.b64 [result], %d0; ret; })");
  cudaFuncAttributes attributes{};
  ASSERT_EQ(cudaFuncGetAttributes(&attributes, kernel.entry), cudaSuccess);
  EXPECT_EQ(attributes.localSizeBytes, 4096U);
  EXPECT_EQ(kernel.run(1)[0], 40U);

  emulator::reset(two_gpus(std::uint64_t{100} << 20U));
  kernel.run(1);
  EXPECT_EQ(kernel.status, cudaErrorMemoryAllocation);
}

TEST_F(Emulator, CountsTheSectorsOfEachRequest) {
  PtxKernel("mov.u64 %d0, 0;").run(64);
  emulator::Counts counts = emulator::counts();
  EXPECT_EQ(counts["requests"], 2U);
  EXPECT_EQ(counts["sectors"], 16U);
  EXPECT_EQ(counts["bytes"], 512U);
}

TEST_F(Emulator, ServesSeveralThreadsEachWithItsStream) {
  const auto work = [](int ordinal) {
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaSetDevice(ordinal % 2), cudaSuccess);
    ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
    for (int i = 0; i < 50; ++i) {
      PtxKernel kernel("mad.wide.u32 %d0, %id, 1, " + std::to_string(ordinal) + ";");
      EXPECT_EQ(kernel.run(100, stream)[99], 99U + ordinal);
    }
    EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
  };
  {
    std::vector<std::jthread> threads;
    for (int ordinal = 0; ordinal < 4; ++ordinal) threads.emplace_back(work, ordinal);
  }
  EXPECT_EQ(emulator::counts()["gpu1.launches"], 100U);
}

TEST_F(Emulator, MakesAKernelsFaultStickToItsGpu) {
  emulator::Settings settings = two_gpus();
  settings.fault = {.call = "launch", .nth = 2};
  emulator::reset(settings);
  for (const cudaError_t expected :
       {cudaSuccess, cudaErrorIllegalAddress, cudaErrorIllegalAddress}) {
    PtxKernel kernel("");
    kernel.run(1);
    EXPECT_EQ(kernel.status, expected);
    EXPECT_EQ(cudaGetLastError(), expected);
  }
  EXPECT_EQ(cudaSetDevice(1), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

TEST(EmulatorObjects, ToWhatItDoesNotKnow) {
  for (const std::string instruction : {"frob.b32", "add.sat.s32", "add.rn.f16", "prmt.b32"}) {
    EXPECT_TRUE(ends_with("ret; " + instruction + " %r0, %r1, %r2;", cudaErrorInvalidPtx,
                          {instruction, "not supported"}));
  }
  EXPECT_TRUE(ends_with("mov.u32 %r0, %clock;", cudaErrorInvalidPtx, {"%clock"}));
}

TEST(EmulatorObjects, ToAccessesThatAGpuWouldNotAllow) {
  EXPECT_TRUE(ends_with("ld.global.u8 %r0, [%own+8];", cudaErrorIllegalAddress,
                        {"thread 31", "out of bounds"}));
  EXPECT_TRUE(ends_with("st.u8 [%own+-1], 0;", cudaErrorIllegalAddress, {"thread 0"}));
  EXPECT_TRUE(ends_with("ld.global.u32 %r0, [%own+2];", cudaErrorMisalignedAddress, {"aligned"}));
  EXPECT_TRUE(
      ends_with(".local .b32 a[2]; st.local.b32 [a+8], 0;", cudaErrorIllegalAddress, {"bounds"}));
  EXPECT_TRUE(ends_with(".shared .b32 a[2]; ld.shared.b32 %r0, [a+8];", cudaErrorIllegalAddress,
                        {"bounds"}));
  EXPECT_TRUE(
      ends_with(".shared .b32 a[2]; ld.global.b32 %r0, [a];", cudaErrorIllegalAddress, {"space"}));
  const std::uint64_t on_host = 0;
  EXPECT_TRUE(
      ends_with("ld.u64 %d0, [" + std::to_string(std::bit_cast<std::uint64_t>(&on_host)) + "];",
                cudaErrorIllegalAddress, {"bounds"}));
  EXPECT_TRUE(ends_with("setp.eq.u32 %p0, %id, 0; @%p0 bar.sync 0; @!%p0 bar.warp.sync -1;",
                        cudaErrorLaunchTimeout, {"wait"}));
}

TEST(EmulatorObjects, ToCopiesThatDoNotFit) {
  emulator::reset(two_gpus());
  std::array<char, 16> host{};
  void* device = nullptr;
  ASSERT_EQ(cudaMalloc(&device, 8), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(device, host.data(), 8, cudaMemcpyHostToDevice), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(device, host.data(), 9, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(device, host.data(), 8, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT_EQ(cudaSetDevice(1), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(device, host.data(), 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(emulator::counts()["violations"], 3U);
}

TEST(EmulatorDeathTest, AHostReadOfDeviceMemoryFaults) {
  emulator::reset(two_gpus());
  void* memory = nullptr;
  ASSERT_EQ(cudaMalloc(&memory, sizeof(double)), cudaSuccess);
  EXPECT_DEATH(static_cast<void>(*static_cast<volatile double*>(memory) + 1), "");
}

TEST_F(Emulator, ShowsTheDevicesThatAreVisibleAndFree) {
  emulator::Settings settings{
      {{.name = "a"}, {.name = "b", .uuid = "beef"}, {.name = "c", .is_busy = true}}};
  settings.visible_devices = "2,GPU-be,7,0";
  emulator::reset(settings);
  int count = 0;
  cudaDeviceProp properties{};
  EXPECT_EQ(cudaGetDeviceCount(&count), cudaSuccess);
  EXPECT_EQ(count, 2);
  EXPECT_EQ(cudaGetDeviceProperties(&properties, 1), cudaSuccess);
  EXPECT_STREQ(properties.name, "b");
  EXPECT_EQ(properties.uuid.bytes[1], '\xEF');
  EXPECT_EQ(cudaSetDevice(0), cudaErrorDevicesUnavailable);
  EXPECT_EQ(cudaSetDevice(1), cudaSuccess);

  settings.driver = CUDART_VERSION - 1000;
  emulator::reset(settings);
  EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorInsufficientDriver);
}

TEST(EmulatedProgram, TakesItsGpusFromTheEnvironment) {
  const Folder folder;
  const std::string gpus =
      "STICTION_EMULATOR_GPUS=name=Old,architecture=75;name=New,architecture=120";
  EXPECT_TRUE(
      mentions(run_emulated(folder, {"devices"}, {gpus}).out, {"Old", "sm_75", "New", "sm_120"}));
  EXPECT_FALSE(
      mentions(run_emulated(folder, {"devices"}, {gpus, "CUDA_VISIBLE_DEVICES=1"}).out, {"Old"}));
  EXPECT_TRUE(mentions(run_emulated(folder, {"devices"}, {"STICTION_EMULATOR_DRIVER=0"}).out,
                       {"no NVIDIA driver"}));
  EXPECT_TRUE(mentions(run_emulated(folder, {"devices"}, {"STICTION_EMULATOR_GPUS=colour=red"}).err,
                       {"colour"}));
}

}  // namespace
}  // namespace stiction::test
