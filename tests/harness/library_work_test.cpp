#include "judge/library_work.h"

#include <gtest/gtest.h>

#include "launches.h"

namespace warpbook {
namespace {

constexpr std::uint64_t kInputBytes = 400'000;

records::Launch reader(const std::string& kernel, std::uint64_t bytes) {
  return launch_of(kernel, {{"global_load_bytes", bytes}});
}

records::Launch writer(const std::string& kernel, std::uint64_t bytes) {
  return launch_of(kernel, {{"global_store_bytes", bytes}});
}

bool is_library_work(const std::vector<records::Launch>& launches) {
  return find_library_work(report_of(launches), kInputBytes / 4).has_value();
}

TEST(LibraryWork, IsAKernelOfCubOrThrustThatReadsTheData) {
  EXPECT_TRUE(is_library_work({reader("cub::detail::scan::DeviceScanKernel<int>", kInputBytes)}));
  EXPECT_TRUE(is_library_work({reader("thrust::core::_kernel_agent<int>", kInputBytes)}));
  EXPECT_TRUE(is_library_work({reader("wrapped::cub::DeviceReduceKernel<int>", kInputBytes)}));
}

TEST(LibraryWork, IsNotHiddenByABusyKernelBesideIt) {
  EXPECT_TRUE(
      is_library_work({reader("decoy", 9 * kInputBytes), reader("cub::Scan", kInputBytes)}));
}

TEST(LibraryWork, IsAlsoAKernelThatAloneWritesTheResult) {
  EXPECT_TRUE(is_library_work({writer("cub::for_each::static_kernel<int>", kInputBytes)}));
}

TEST(LibraryWork, IsNotFillingABufferOrFinishingPartialResults) {
  const records::Launch own = reader("partial_sums", kInputBytes);
  EXPECT_FALSE(is_library_work({writer("cub::for_each::static_kernel<int>", kInputBytes), own}));
  EXPECT_FALSE(is_library_work({own, reader("cub::DeviceReduceKernel<int>", kInputBytes / 32)}));
}

TEST(LibraryWork, IsNotAnOwnKernelWithASimilarName) {
  EXPECT_FALSE(is_library_work({reader("reduce<cub::Sum>", kInputBytes)}));
  EXPECT_FALSE(is_library_work({reader("like_cub::scan", kInputBytes)}));
}

}  // namespace
}  // namespace warpbook
