// How your function is called, and how the work is timed a second time. You need not edit this.
#include "warpbook/driver.h"

#include <algorithm>
#include <array>
#include <numeric>

float event_timing(void (*work)(), int repeats);

namespace {

constexpr int kColdCopies = 8;  // What makes the first run slow.
constexpr int kTimedRuns = 32;

struct Work {
  void* to = nullptr;
  const void* from = nullptr;
  std::size_t bytes = 0;
  int runs = 0;
  std::array<cudaEvent_t, kTimedRuns> began{}, ended{};
} job;

// The work is a copy that the host does not wait for. Chapter 7 explains those.
void work() {
  const int run = job.runs++;
  if (run < kTimedRuns) cudaEventRecord(job.began[run]);
  // Warm runs differ too, so that no single one stands for the average.
  const int copies = run == 0 ? kColdCopies : run % 2 == 0 ? 2 : 1;
  for (int copy = 0; copy < copies; ++copy) {
    cudaMemcpyAsync(job.to, job.from, job.bytes, cudaMemcpyHostToDevice);
  }
  if (run < kTimedRuns) cudaEventRecord(job.ended[run]);
}

float between(cudaEvent_t first, cudaEvent_t second) {
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, first, second);
  return milliseconds;
}

// Of the quickest warm runs, since an answer may warm up more than once.
float quickest_average(int repeats) {
  std::vector<float> times;
  for (int run = 1; run < std::min(job.runs, kTimedRuns); ++run) {
    times.push_back(between(job.began[run], job.ended[run]));
  }
  std::sort(times.begin(), times.end());
  times.resize(std::min<std::size_t>(times.size(), repeats));
  return std::accumulate(times.begin(), times.end(), 0.0F) / static_cast<float>(times.size());
}

}  // namespace

void drive(warpbook::Call& call) {
  const int repeats = call.number("repeats");
  job = {.bytes = call.number<std::size_t>("bytes")};
  job.to = call.scratch<char>("to", job.bytes);
  job.from = call.scratch<char>("from", job.bytes, warpbook::Memory::kPinned);
  cudaEvent_t returned = nullptr;
  const auto each_event = [&](const auto& action) {
    action(returned);
    for (cudaEvent_t& event : job.began) action(event);
    for (cudaEvent_t& event : job.ended) action(event);
  };
  each_event(
      [](cudaEvent_t& event) { warpbook::require(cudaEventCreate(&event), "make an event"); });

  call.run([&] {
    call.report("milliseconds", event_timing(work, repeats));
    call.report("runs", job.runs);
    if (job.runs < 2) return;
    cudaEventRecord(returned);
    cudaEventSynchronize(returned);
    call.report("quickest run", quickest_average(repeats));
    call.report("all after the warm-up", between(job.ended[0], returned));
  });
  each_event(cudaEventDestroy);
}
