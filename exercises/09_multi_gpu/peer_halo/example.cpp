// The checks that the lesson describes, one test for each stage.
#include "problem.h"

using namespace warpbook;

TEST(Safe, LessonSizes) { expect_safe(cases_on(kUsualDeviceLists, diffuse_on, lesson_sizes())); }

TEST(Correct, LessonSizes) {
  expect_correct(cases_on(kUsualDeviceLists, diffuse_on, lesson_sizes()));
}

TEST(Technique, TheHostStaysOutOfIt) {
  const std::vector<int> devices = {3, 1, 2};
  const Evidence run =
      observe(Case(diffuse_on(devices), lesson_sizes().back()).with(label(devices)));
  run.expect_work_shared(devices);
  double via_host = run.bytes_moved("copy_out") + run.total("host_store_bytes");
  double direct = run.total("peer_bytes");
  for (const Operation& each : run.timeline()) {
    if (each.kind == "copy_peer") (each.direct ? direct : via_host) += each.bytes;
  }
  run.expect(via_host == 0 && direct > 0,
             "Every halo goes straight to its neighbour, by peer access.",
             number_text(via_host) + " bytes pass through the host and " + number_text(direct) +
                 " go directly");
  const int waits = run.host_waits() + run.host_polls();
  run.expect(waits <= std::ssize(devices), "The host waits at most once for each device.",
             std::to_string(waits) + " calls that synchronise or poll");
}

TEST(Fast, BeatsGoingThroughTheHost) { expect_fast(diffuse_on({0, 1, 2, 3})); }
