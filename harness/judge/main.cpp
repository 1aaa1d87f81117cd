// The judge: an exercise's GoogleTest checks. It holds the seeds, the references and the verdicts,
// and runs an answer only in other processes.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "judge/events.h"
#include "judge/only_case.h"
#include "judge/options.h"

namespace {

constexpr int kNoSuchCase = 3;  // An exit code; the grader has it in gpu_tools.py.

// A stage relies on those before it: the simulator vets an answer before a GPU runs it.
void require_stages_in_order() {
  const std::vector<std::string> stages = {"Safe", "Correct", "Technique", "Fast"};
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  auto next = stages.begin();
  for (int i = 0; i < tests.total_test_suite_count(); ++i) {
    const std::string name = tests.GetTestSuite(i)->name();
    next = std::find(next, stages.end(), name);
    if (next != stages.end()) continue;
    throw warpbook::InternalError("the tests named " + name +
                                  " are out of place: the order is Safe, Correct, Technique, Fast");
  }
}

}  // namespace

// Large inputs get huge pages: faulting 64 MB in by small ones takes longer than filling it.
void* operator new(std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  void* memory = nullptr;
  if (bytes < kHugePage) {
    memory = std::malloc(std::max<std::size_t>(bytes, 1));
  } else if (posix_memalign(&memory, kHugePage, bytes) == 0) {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  warpbook::parse_options(argc, argv);
  require_stages_in_order();
  warpbook::listen_to_tests();
  const int status = RUN_ALL_TESTS();
  const bool sought_a_case = warpbook::options().interactive && !testing::GTEST_FLAG(list_tests);
  return sought_a_case && warpbook::only_case_is_missing() ? kNoSuchCase : status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "judge: %s\n", error.what());
  return 2;
}
