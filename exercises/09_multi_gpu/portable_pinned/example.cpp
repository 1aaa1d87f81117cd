// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases_on(kUsualDeviceLists, square_on, lesson_sizes())); }

TEST(Correct, LessonSizes) {
  expect_correct(cases_on(kUsualDeviceLists, square_on, lesson_sizes()));
}

TEST(Technique, OneThreadKeepsAllBusy) {
  const std::vector<int> devices = {3, 1, 2};
  const Evidence run =
      observe(Case(square_on(devices), lesson_sizes().back()).with(label(devices)));
  run.expect_work_shared(devices);
  const std::vector<Operation>& work = run.timeline();
  const bool one_thread = std::all_of(work.begin(), work.end(), [&](const Operation& each) {
    return each.host_thread == work.front().host_thread;
  });
  run.expect(one_thread, "One host thread queues all the work.", "calls from several threads");
}

TEST(Fast, BeatsOneDevice) { expect_fast(square_on({0, 1, 2, 3})); }
