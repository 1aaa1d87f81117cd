#include "judge/speed_verdict.h"

#include <gtest/gtest.h>

#include <random>

namespace warpbook {
namespace {

using Samples = JudgedSamples;

SpeedVerdict verdict_on(const Samples& baseline, const Samples& answer, double threshold) {
  return judge_speed(baseline, answer, threshold).verdict;
}

// `count` samples that go round `seconds`, on which both clocks agree.
Samples timings(std::size_t count, const std::vector<double>& seconds) {
  Samples all;
  for (std::size_t i = 0; i < count; ++i) {
    all.push_back({{seconds[i % seconds.size()]}, seconds[i % seconds.size()] + 50e-6});
  }
  return all;
}

SpeedVerdict verdict(std::size_t count, const std::vector<double>& answer, double threshold) {
  return verdict_on(timings(count, {1.0}), timings(count, answer), threshold);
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
Samples delayed(std::size_t count, double seconds, double delay) {
  return Samples(count, {{seconds}, seconds + delay});
}

TEST(SpeedVerdict, ABusyHostNeverFailsAFastAnswer) {
  const auto on_busy_host = [](std::size_t count) {
    return verdict_on(delayed(count, 1e-3, 4e-3), delayed(count, 1e-4, 4e-3), 2);
  };
  EXPECT_EQ(on_busy_host(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(on_busy_host(kMostSamples), SpeedVerdict::kTooNoisy);
}

TEST(SpeedVerdict, ARunnerThatAloneIsAlwaysBehindIsTooSlow) {
  EXPECT_EQ(verdict_on(delayed(kMostSamples, 1e-3, 5e-5), delayed(kMostSamples, 1e-6, 1e-3), 2),
            SpeedVerdict::kTooSlow);
}

Samples samples(std::size_t count, TimingSample sample) {
  return Samples(count, {sample, sample.seconds + 50e-6});
}

TEST(SpeedVerdict, ABaselineThatKeepsWaitingForACoreLetsNoSlowAnswerPass) {
  const auto after = [](std::size_t count) {
    return verdict_on(samples(count, {5.08e-3, 3e-3}), samples(count, {3.11e-3}), 1.25);
  };
  EXPECT_EQ(after(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(after(kMostSamples), SpeedVerdict::kTooNoisy);
}

TEST(SpeedVerdict, AnAnswerThatKeepsWaitingForACoreNeitherFailsNorPasses) {
  const auto after = [](std::size_t count) {
    return verdict_on(samples(count, {3.11e-3}), samples(count, {4.5e-3, 4e-3}), 1.25);
  };
  EXPECT_EQ(after(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(after(kMostSamples), SpeedVerdict::kTooNoisy);
}

TEST(SpeedVerdict, WaitsThatCannotChangeTheVerdictDoNotDelayIt) {
  const Samples baseline = samples(3, {18e-3, 11e-3});
  EXPECT_EQ(verdict_on(baseline, samples(3, {2e-3}), 1.25), SpeedVerdict::kFastEnough);
  EXPECT_EQ(verdict_on(baseline, samples(3, {50e-3, 30e-3}), 1.25), SpeedVerdict::kTooSlow);
}

TEST(SpeedVerdict, AnAnswerThatIsAsSlowWithoutTheWaitsFailsInTheEnd) {
  const auto after = [](std::size_t count) {
    return verdict_on(samples(count, {18e-3, 11e-3}), samples(count, {19e-3, 12e-3}), 1.25);
  };
  EXPECT_EQ(after(3), SpeedVerdict::kNeedMoreSamples);
  EXPECT_EQ(after(kMostSamples), SpeedVerdict::kTooSlow);
}

// A call may lose its core for a time slice, at a random moment, and the judge may learn of it
// late.
SpeedVerdict verdict_on_shared_cores(std::mt19937& random, double answer_seconds) {
  std::uniform_real_distribution<double> uniform;
  const double judge_chance = 0.6 * uniform(random);
  const auto add_lap = [&](Samples& timings, double seconds, double chance) {
    const double wait = uniform(random) < chance ? 4e-3 : 0;
    const double whole = std::max(seconds, uniform(random) * seconds + wait);
    const double judge_delay = uniform(random) < judge_chance ? 4e-3 : 50e-6;
    timings.push_back({{whole, wait}, whole + judge_delay});
  };
  const double baseline_chance = uniform(random), answer_chance = uniform(random);
  Samples baseline, answer;
  for (;;) {
    add_lap(baseline, 3e-3, baseline_chance);
    add_lap(answer, answer_seconds, answer_chance);
    const SpeedVerdict verdict = verdict_on(baseline, answer, 1.25);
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

// The late samples of the next four tests are from an H100 whose host was busy.
TEST(SpeedVerdict, AJudgeThatHearsTheBaselineLateLetsNoSlowAnswerPass) {
  const Samples baseline = {{{3.00e-3}, 5.8e-3}, {{3.00e-3}, 7.8e-3}, {{3.01e-3}, 9.2e-3}};
  const SpeedRuling ruling = judge_speed(baseline, samples(3, {3e-3}), 1.25);
  EXPECT_EQ(ruling.verdict, SpeedVerdict::kTooSlow);
  EXPECT_EQ(ruling.baseline_seconds, 3e-3);
}

TEST(SpeedVerdict, WaitsDoNotRaiseTheSpeedup) {
  const Samples baseline = {
      {{8.55e-3, 3.5e-3}, 8.6e-3}, {{9.08e-3, 4e-3}, 9.2e-3}, {{9.11e-3, 4e-3}, 9.2e-3}};
  const SpeedRuling ruling = judge_speed(baseline, samples(3, {2.33e-3}), 1.25);
  EXPECT_EQ(ruling.verdict, SpeedVerdict::kFastEnough);
  EXPECT_NEAR(ruling.baseline_seconds / ruling.answer_seconds, 2.19, 0.01);
}

TEST(SpeedVerdict, OneSamplesWithoutAWaitShowsWhatTheOthersLost) {
  const Samples baseline = {
      {{5.03e-3}, 5.1e-3}, {{9.27e-3, 4e-3}, 9.3e-3}, {{9.17e-3, 4e-3}, 9.2e-3}};
  const Samples answer = {{{5.26e-3}, 5.3e-3}, {{9.16e-3, 4e-3}, 9.2e-3}, {{5.08e-3}, 5.2e-3}};
  EXPECT_EQ(verdict_on(baseline, answer, 1.25), SpeedVerdict::kTooSlow);
}

TEST(SpeedVerdict, OneLuckySamplesAmongLateOnesIsNoPass) {
  const Samples baseline = {
      {{19.1e-3, 8.1e-3}, 19.4e-3}, {{19.3e-3, 8e-3}, 19.6e-3}, {{19.7e-3, 8e-3}, 20e-3}};
  const Samples answer = {
      {{20.05e-3, 12.4e-3}, 24.4e-3}, {{12.9e-3, 4e-3}, 17.2e-3}, {{8.05e-3}, 8.2e-3}};
  EXPECT_EQ(verdict_on(baseline, answer, 1.25), SpeedVerdict::kNeedMoreSamples);
}

TEST(SpeedVerdict, TheJudgesClockOverrulesARunnerThatIsAlwaysBehind) {
  EXPECT_EQ(judge_speed(samples(3, {1}), Samples(3, {{1e-6}, 0.01}), 2).answer_seconds, 0.01);
}

TEST(SpeedVerdict, AJudgeThatIsSometimesLateDoesNot) {
  const Samples honest = {{{1e-4}, 0.01}, {{1e-4}, 1.5e-4}, {{1e-4}, 0.02}};
  const SpeedRuling ruling = judge_speed(samples(3, {1e-3}), honest, 2);
  EXPECT_EQ(ruling.verdict, SpeedVerdict::kFastEnough);
  EXPECT_EQ(ruling.answer_seconds, 1e-4);
}

TEST(SpeedVerdict, ARunnerThatIsHonestOnlyOnceDoesNotPass) {
  for (const TimingSample honest : {TimingSample{0.01}, TimingSample{0.01, 0.01}}) {
    Samples forged = {{honest, 0.01}};
    while (forged.size() < kMostSamples) {
      forged.push_back({{1e-6}, 0.01});
      ASSERT_NE(verdict_on(samples(forged.size(), {0.01}), forged, 1.25),
                SpeedVerdict::kFastEnough);
    }
  }
}

}  // namespace
}  // namespace warpbook
