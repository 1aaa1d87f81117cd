// Everything that an exercise's checks need. docs/authoring.md shows how they are written.
//
// Tests are named after their stage, and come in this order: Safe, Correct, Technique, Fast.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>

#include "warpbook/evidence.h"
#include "warpbook/trial.h"

namespace warpbook {

struct Case {
  Case(Problem problem, Size size, Data data = Data::kRandom);

  // Adds to the label what sets this case apart, such as "radius 32".
  Case with(const std::string& detail) const;
  // Saves a picture of each output whose layout has a palette.
  Case drawn() const;

  Problem problem;
  Size size;
  Data data;
  std::string label;
  bool is_drawn = false;
};

using Cases = std::vector<Case>;

inline const std::vector<Data> kAllData = {Data::kRandom, Data::kSkewed, Data::kConstant};

// Every size with every kind of data.
Cases cases(const Problem& problem, const std::vector<Size>& sizes,
            const std::vector<Data>& data = {Data::kRandom}, const std::string& detail = "");

// The same problem with other data: `change` alters the input of this name. The problem must work
// its reference out from what Trial::input() returns.
template <typename T>
Problem reshaped(const Problem& problem, const std::string& input, const Change<T>& change) {
  return [=](Trial& trial) {
    trial.reshape(input, change);
    problem(trial);
  };
}
// The floats of this input have either sign, and magnitudes from 2^-40 to 2^40.
Case with_wide_floats(const Problem& problem, const std::string& input, Size size);
// The ints of this input lie anywhere from `lowest` to `highest`.
Case with_ints_between(const Problem& problem, const std::string& input, Size size, int lowest,
                       int highest);

// A case for each of telling_places(length). `problem_at` makes the problem for one place, and
// `detail`, such as "the largest", says what lies there.
Cases cases_at(const std::function<Problem(int place)>& problem_at, int length,
               const std::string& detail);

// `cases` for each list of device ids. `problem_on` makes the problem for one list.
using DeviceLists = std::vector<std::vector<int>>;
inline const DeviceLists kUsualDeviceLists = {{0}, {2, 1}, {0, 0}, {3, 0, 2}, {0, 1, 2, 3}};
Cases cases_on(const DeviceLists& lists,
               const std::function<Problem(const std::vector<int>&)>& problem_on,
               const std::vector<Size>& sizes, const std::vector<Data>& data = {Data::kRandom});
std::string label(const std::vector<int>& devices);

// The manifest's `sizes`, which the lesson quotes; `up_to` leaves out those with more elements.
std::vector<Size> lesson_sizes(std::size_t up_to = SIZE_MAX);
// Lengths around the sizes of warps and blocks, and some primes, all below 70,000.
std::vector<Size> edge_sizes();
// The manifest's `speed.size`.
Size speed_size();
// `others`, with each dimension in turn as long as in `longest`.
std::vector<Size> long_sides(Size longest, Size others);

// On the simulator with every checker; small cases also run unoptimised. Results are not judged.
void expect_safe(const Cases& cases);
// On the chosen back end.
void expect_correct(const Cases& cases);
// Runs one case on the simulator, in full and with its counters and checkers on.
Evidence observe(const Case& chosen);
// The same for a large case: it runs a sample of the blocks, and KernelLaunch::buffers is empty.
Evidence observe_counters(const Case& chosen);

// How many warp instructions of one call the simulator runs before it settles for a sample of
// the blocks. docs/timing.md says how such a call's result is checked.
inline constexpr std::uint64_t kFullRunInstructions = 40'000'000;

// Times the answer and the baseline at speed_size(), against the manifest's threshold.
void expect_fast(const Problem& problem, Data data = Data::kRandom,
                 std::uint64_t full_run_instructions = kFullRunInstructions);

}  // namespace warpbook
