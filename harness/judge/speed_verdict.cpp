#include "judge/speed_verdict.h"

#include "judge/scheduler_waits.h"

namespace warpbook {

SpeedRuling judge_speed(const JudgedSamples& baseline, const JudgedSamples& answer,
                        double threshold) {
  // The baseline's runner holds none of the answer's code, so its clock needs no check.
  const CorrectedTimes of_baseline(reported_times(baseline));
  const CorrectedTimes of_answer(believed_times(answer));
  const SpeedVerdict verdict =
      judge_by_spread(of_baseline.seconds(), of_answer.seconds(), threshold);
  const bool is_in_doubt =
      could_be_due_to_waits(verdict, of_baseline, of_answer, threshold) ||
      clocks_leave_doubt(verdict, baseline, answer, of_baseline.without_waits(), threshold);
  return {is_in_doubt ? undecided(answer.size()) : verdict, of_baseline.without_waits(),
          median(of_answer.seconds())};
}

}  // namespace warpbook
