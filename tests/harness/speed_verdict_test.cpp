#include "judge/speed_verdict.h"

#include <gtest/gtest.h>

#include <random>

namespace warpbook {
namespace {

// `count` samples that go round `seconds`, on which both clocks agree.
Timings timings(std::size_t count, const std::vector<double>& seconds) {
  Timings all;
  for (std::size_t i = 0; i < count; ++i) {
    all.add({seconds[i % seconds.size()]}, seconds[i % seconds.size()] + 50e-6);
  }
  return all;
}

SpeedVerdict verdict(std::size_t count, const std::vector<double>& answer, double threshold) {
  return judge_speed(timings(count, {1.0}), timings(count, answer), threshold);
}

TEST(SpeedVerdict, ClearCasesNeedThreeSamples) {
  EXPECT_EQ(verdict(2, {0.1}, 2), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(verdict(3, {0.1}, 2), SpeedVerdict::kFastEnough);
  EXPECT_EQ(verdict(3, {1.0}, 2), SpeedVerdict::kTooSlow);
}

TEST(SpeedVerdict, OneStallAsksForMoreAndIsThenOutvoted) {
  const std::vector<double> stalled = {5, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
  EXPECT_EQ(verdict(3, stalled, 2), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(verdict(7, stalled, 2), SpeedVerdict::kFastEnough);
}

TEST(SpeedVerdict, ASteadyCloseCallGoesByTheMedian) {
  EXPECT_EQ(verdict(10, {0.48, 0.49, 0.51}, 2), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(verdict(kMostSamples, {0.48, 0.49, 0.51}, 2), SpeedVerdict::kFastEnough);
  EXPECT_EQ(verdict(kMostSamples, {0.49, 0.51, 0.52}, 2), SpeedVerdict::kTooSlow);
}

TEST(SpeedVerdict, ANoisyCloseCallIsNotDecided) {
  EXPECT_EQ(verdict(kMostSamples, {0.3, 0.5, 0.9}, 2), SpeedVerdict::kTooNoisy);
}

// Samples of `seconds`, each of which the judge sees `delay` later.
Timings delayed(std::size_t count, double seconds, double delay) {
  Timings all;
  for (std::size_t i = 0; i < count; ++i) all.add({seconds}, seconds + delay);
  return all;
}

TEST(SpeedVerdict, ABusyHostNeverFailsAFastAnswer) {
  const auto on_busy_host = [](std::size_t count) {
    return judge_speed(delayed(count, 1e-3, 4e-3), delayed(count, 1e-4, 4e-3), 2);
  };
  EXPECT_EQ(on_busy_host(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(on_busy_host(kMostSamples), SpeedVerdict::kTooNoisy);
}

TEST(SpeedVerdict, ARunnerThatAloneIsAlwaysBehindIsTooSlow) {
  EXPECT_EQ(judge_speed(delayed(kMostSamples, 1e-3, 5e-5), delayed(kMostSamples, 1e-6, 1e-3), 2),
            SpeedVerdict::kTooSlow);
}

Timings laps(std::size_t count, Lap lap) {
  Timings all;
  for (std::size_t i = 0; i < count; ++i) all.add(lap, lap.seconds + 50e-6);
  return all;
}

TEST(SpeedVerdict, ABaselineThatKeepsWaitingForACoreLetsNoSlowAnswerPass) {
  const auto after = [](std::size_t count) {
    return judge_speed(laps(count, {5.08e-3, 3e-3}), laps(count, {3.11e-3}), 1.25);
  };
  EXPECT_EQ(after(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(after(kMostSamples), SpeedVerdict::kTooNoisy);
}

TEST(SpeedVerdict, AnAnswerThatKeepsWaitingForACoreNeitherFailsNorPasses) {
  const auto after = [](std::size_t count) {
    return judge_speed(laps(count, {3.11e-3}), laps(count, {4.5e-3, 4e-3}), 1.25);
  };
  EXPECT_EQ(after(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(after(kMostSamples), SpeedVerdict::kTooNoisy);
}

TEST(SpeedVerdict, WaitsThatCannotChangeTheVerdictDoNotDelayIt) {
  const Timings baseline = laps(3, {18e-3, 11e-3});
  EXPECT_EQ(judge_speed(baseline, laps(3, {2e-3}), 1.25), SpeedVerdict::kFastEnough);
  EXPECT_EQ(judge_speed(baseline, laps(3, {50e-3, 30e-3}), 1.25), SpeedVerdict::kTooSlow);
}

TEST(SpeedVerdict, AnAnswerThatIsAsSlowWithoutTheWaitsFailsInTheEnd) {
  const auto after = [](std::size_t count) {
    return judge_speed(laps(count, {18e-3, 11e-3}), laps(count, {19e-3, 12e-3}), 1.25);
  };
  EXPECT_EQ(after(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(after(kMostSamples), SpeedVerdict::kTooSlow);
}

// Each call loses its core with the given chance, at a random moment and for a time slice.
SpeedVerdict verdict_on_shared_cores(std::mt19937& random, double answer_seconds) {
  std::uniform_real_distribution<double> uniform;
  const auto add_lap = [&](Timings& timings, double seconds, double chance) {
    const double wait = uniform(random) < chance ? 4e-3 : 0;
    const double whole = std::max(seconds, uniform(random) * seconds + wait);
    timings.add({whole, wait}, whole + 50e-6);
  };
  const double baseline_chance = uniform(random), answer_chance = uniform(random);
  Timings baseline, answer;
  for (;;) {
    add_lap(baseline, 3e-3, baseline_chance);
    add_lap(answer, answer_seconds, answer_chance);
    const SpeedVerdict verdict = judge_speed(baseline, answer, 1.25);
    if (verdict != SpeedVerdict::kNeedMoreSamples) return verdict;
  }
}

TEST(SpeedVerdict, SharedCoresNeverTurnAVerdictRound) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    ASSERT_NE(verdict_on_shared_cores(random, 3e-3), SpeedVerdict::kFastEnough);
    ASSERT_NE(verdict_on_shared_cores(random, 1.7e-3), SpeedVerdict::kTooSlow);
  }
}

TEST(Timings, TheJudgesClockOverrulesARunnerThatIsAlwaysBehind) {
  Timings forged;
  for (int i = 0; i < 3; ++i) forged.add({1e-6}, 0.01);
  EXPECT_EQ(forged.quantile(0.5), 0.01);
}

TEST(Timings, AJudgeThatIsSometimesLateDoesNot) {
  Timings honest;
  for (const double judged : {0.01, 1.5e-4, 0.02}) honest.add({1e-4}, judged);
  EXPECT_EQ(honest.quantile(0.5), 1e-4);
}

}  // namespace
}  // namespace warpbook
