#include "judge/attempt.h"

#include <charconv>
#include <cstdio>

#include "judge/baseline_times.h"
#include "judge/events.h"
#include "judge/host_compute.h"
#include "judge/library_work.h"
#include "judge/options.h"
#include "judge/picture.h"
#include "judge/work_done.h"

namespace warpbook {
namespace {

constexpr double kProcessorSeconds = 10;
constexpr double kProcessorSecondsWhenLarge = 40;
constexpr std::size_t kLargeCase = 100'000;
constexpr int kSimulatedDevices = 4;
// Enough blocks for the cost model, once a grid is known not to run in full.
constexpr std::uint64_t kSampleInstructions = 1'500'000;
// Some seconds' work, and enough for a product of two matrices of 2048 by 2048.
constexpr double kMostInstructionsToSettleADoubt = 1e9;

// Thrown to leave a problem's function once there is nothing more to learn from it.
struct EarlyStop {};

// A case's inputs depend only on the seed and its label, so --only-case replays it exactly.
std::uint64_t seed_for(const Case& chosen, int repeat) {
  std::uint64_t seed = Random(options().seed).bits() + repeat;
  for (const char letter : chosen.label) seed = Random(seed + letter).bits();
  return seed;
}

// The shortest text that reads back as the same number.
std::string exact_text(double value) {
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  if (std::abs(value) < 0x1p53 && value == std::trunc(value)) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  if (std::abs(value) <= std::numeric_limits<float>::max()) {
    return {text.data(), std::to_chars(text.data(), end, static_cast<float>(value)).ptr};
  }
  return std::isnan(value) ? "NaN"
                           : std::string(text.data(), std::to_chars(text.data(), end, value).ptr);
}

Facts describe(const std::string& name, const Mismatches& wrong) {
  const bool is_whole = wrong.compared() == wrong.total();
  const Mismatches::Pattern pattern = is_whole ? wrong.pattern() : Mismatches::Pattern{"scattered"};
  Facts facts = {{fact::kBuffer, name},
                 {fact::kIndex, wrong.first()},
                 {fact::kLast, wrong.last()},
                 {fact::kGot, exact_text(wrong.first_got())},
                 {fact::kExpected, exact_text(wrong.first_expected().value)},
                 {fact::kWrong, wrong.count()},
                 {fact::kTotal, wrong.compared()},
                 {fact::kUnwritten, wrong.unwritten()},
                 {fact::kPattern, pattern.name}};
  if (pattern.stride != 0) facts.set(fact::kStride, pattern.stride);
  if (const double tolerance = wrong.first_expected().tolerance; tolerance > 0) {
    facts.set(fact::kTolerance, number_text(tolerance));
  }
  return facts;
}

class JudgedTrial final : public Trial {
 public:
  JudgedTrial(const Case& chosen, const Plan& plan, Attempt& result)
      : case_(chosen), plan_(plan), result_(result), random_(seed_for(chosen, plan.repeat)) {
    const bool large = plan.timed || chosen.size.count() > kLargeCase;
    request_.processor_seconds =
        options().time_scale * (large ? kProcessorSecondsWhenLarge : kProcessorSeconds);
    request_.message.timed = plan.timed;
    request_.message.rounds = plan.rounds;
    request_.message.wants_sampled_outputs = plan.checks_sample;
    records::RegionOptions& simulator = request_.message.simulator;
    // Only half of the random bits, so that a runner cannot work out the seed of the inputs.
    simulator.seed = random_.bits() >> 32;
    simulator.checks = plan.checkers;
    simulator.meter = plan.counters;
    simulator.cold_link = true;  // On a GPU, a timed call comes after a pause.
    if (options().simulator) simulator = records::decoded(options().simulator, simulator);
  }

  bool made_a_claim() const { return made_a_claim_; }

  Size size() const override { return case_.size; }
  Data data() const override { return case_.data; }
  Random& random() override { return random_; }

  void number(const std::string& name, double value) override { request_.set_number(name, value); }

  void devices(const std::vector<int>& ids) override {
    request_.message.devices = ids;
    request_.machine.devices = kSimulatedDevices;
    // Few machines have several GPUs, and a verdict on scaling should not depend on that.
    needs_simulator_ |= plan_.timed;
  }

  void unlike_devices(int count, int order) override {
    request_.machine.devices = count;
    request_.machine.unlike_devices = true;
    request_.machine.seed = order;
    needs_simulator_ = true;
  }

  void inject_error(const std::string& call, int nth, int cuda_error) override {
    request_.message.simulator.fail = {call, static_cast<std::uint64_t>(nth), cuda_error};
    least_kernel_bytes_ = 0;
    needs_simulator_ = true;
  }

  void kernels_touch_at_least(std::size_t bytes) override { least_kernel_bytes_ = bytes; }

  void needs_multiply_adds(double count) override { result_.sample.needed_multiply_adds = count; }

  void layout(const std::string& output, const Layout& layout) override {
    layouts_[output] = layout;
  }

  void run() override {
    if (!changes_.empty()) {
      throw InternalError("a check reshapes the input " + changes_.begin()->first +
                          ", which its problem does not have");
    }
    if (options().interactive && needs_simulator_) {
      std::fputs("This case needs simulated devices or errors, so it is not on the GPU.\n", stderr);
    }
    if (plan_.baseline.simulator != nullptr) run_baseline();
    Reply& reply = result_.answer;
    reply = pick(plan_.answer).call(sampling_above(plan_.full_run_instructions));
    result_.findings = reply.findings;
    if (reply.finished && reply.findings.empty() && plan_.counters && reply.report) {
      const std::size_t least = least_kernel_bytes_.value_or(default_least_bytes(request_, reply));
      if (options().forbid_libraries) refuse_library_work(least);
      host_compute_ = find_host_compute(request_, reply, least);
    }
    // Idle kernels mean that the host did the work only if the result is right all the same.
    const bool wants_results = plan_.judges_results || host_compute_.has_value();
    if (!reply.finished || !wants_results) end();
    if (reply.sampled() && (!plan_.checks_sample || !reply.findings.empty())) end();
  }

  double reported(const std::string& name) const override {
    const auto value = result_.answer.values.find(name);
    return value != result_.answer.values.end() ? value->second : std::nan("");
  }

  const std::string& printed() const override {
    if (options().interactive) throw EarlyStop();  // It went to the terminal, unseen by us.
    return result_.answer.printed;
  }

  bool error_was_injected() const override {
    return result_.answer.report && result_.answer.report->injected;
  }

  void expect(bool holds, const std::string& claim, const std::string& seen) override {
    made_a_claim_ = true;
    if (!holds) fail(FindingType::kWrongResultClaim, {{fact::kClaim, claim}, {fact::kSeen, seen}});
  }

  const std::optional<records::Finding>& host_compute() const { return host_compute_; }

 private:
  [[noreturn]] void end() {
    made_a_claim_ = true;
    throw EarlyStop();
  }

  void refuse_library_work(std::size_t least_bytes) {
    if (const auto finding = find_library_work(*result_.answer.report, least_bytes)) {
      result_.findings.push_back(*finding);
      end();
    }
  }

  [[noreturn]] void fail(FindingType type, Facts facts) {
    const Reply& reply = result_.answer;
    if (reply.sampled()) {
      result_.sample.mismatch = {type, std::move(facts)};
      end();
    }
    host_compute_.reset();
    result_.wrong_result = true;
    if (!plan_.judges_results) end();
    if (!reply.last_error.empty()) facts.set(fact::kLastError, reply.last_error);
    facts.set(fact::kEarlierCalls, reply.earlier_calls);
    result_.findings.push_back({type, std::move(facts)});
    end();
  }

  Runner& pick(const Runners& runners) const {
    return runners.gpu != nullptr && !needs_simulator_ ? *runners.gpu : *runners.simulator;
  }

  Request sampling_above(std::uint64_t instructions) const {
    Request request = request_;
    if (instructions != 0) {
      request.message.simulator.sample_above = instructions;
      request.message.simulator.sample_instructions = kSampleInstructions;
    }
    return request;
  }

  // `verify` checks a baseline's results, so here only its time matters.
  void run_baseline() {
    Request request = sampling_above(kQuickRunInstructions);
    request.message.wants_outputs = request.message.wants_sampled_outputs = false;
    Runner& runner = pick(plan_.baseline);
    const std::string call = outline_of(request);
    const std::uint64_t seed = seed_for(case_, plan_.repeat);
    const bool is_kept = plan_.recalls_baseline && !runner.on_gpu();
    if (const auto seconds = is_kept ? recall_baseline_time(call, seed) : std::nullopt) {
      const auto report = std::make_shared<records::Report>();
      report->modelled_seconds = *seconds;
      result_.baseline.report = report;
      result_.baseline_is_recalled = true;
      return;
    }
    result_.baseline = runner.call(request);
    if (!result_.baseline.finished) {
      throw InternalError("the baseline did not finish: " +
                          records::encoded(result_.baseline.findings));
    }
    if (is_kept) keep_baseline_time(call, seed, result_.baseline.report->modelled_seconds);
    if (!runner.on_gpu()) runner.stop();  // Frees its memory for the answer's runner.
  }

  // All of a call that its time depends on, but for the seed and the inputs' contents.
  std::string outline_of(Request request) const {
    request.message.simulator.seed = 0;
    std::string outline = testing::UnitTest::GetInstance()->current_test_info()->name();
    outline += ' ' + case_.label + records::encoded(request.message);
    for (const auto& [name, bytes] : request.inputs) {
      outline += ' ' + name + ' ' + std::to_string(bytes.size());
    }
    return outline + records::encoded(request.machine);
  }

  void add_input(const std::string& name, std::span<const std::byte> bytes,
                 std::shared_ptr<const void> owner) override {
    request_.inputs[name] = bytes;
    result_.input_bytes += bytes.size();
    owners_.push_back(std::move(owner));
  }

  std::span<const std::byte> find_output(const std::string& name) const override {
    const auto output = result_.answer.outputs.find(name);
    if (output == result_.answer.outputs.end()) return {};
    return output->second;
  }

  std::optional<std::span<const std::byte>> contents_before_sample(
      const std::string& name) const override {
    if (!result_.answer.sampled()) return std::nullopt;
    const auto input = request_.inputs.find(name);
    return input != request_.inputs.end() ? input->second : std::span<const std::byte>();
  }

  void expect_size(const std::string& name, std::size_t got, std::size_t count) override {
    expect(got == count, name + " comes back with " + std::to_string(count) + " elements.",
           std::to_string(got) + " elements");
  }

  void conclude(const std::string& name, const Mismatches& wrong,
                const std::function<double(std::size_t)>& got,
                const std::function<Near(std::size_t)>& expected) override {
    made_a_claim_ = true;
    if (const auto bytes = static_cast<double>(find_output(name).size()); bytes > 0) {
      const double share =
          static_cast<double>(wrong.compared()) / static_cast<double>(wrong.total());
      result_.sample.outputs[name] = {bytes, share, !request_.inputs.contains(name)};
    }
    const auto layout = layouts_.find(name);
    const bool has_rows = layout != layouts_.end();
    if (has_rows && case_.is_drawn) save_pictures(name, layout->second, got, expected);
    if (wrong.count() == 0) return;
    Facts facts = describe(name, wrong);
    if (has_rows) facts.set(fact::kWidth, std::max(layout->second.width, layout->second.pitch));
    fail(FindingType::kWrongResultValues, facts);
  }

  const Case& case_;
  const Plan& plan_;
  Attempt& result_;
  Random random_;
  Request request_;
  std::vector<std::shared_ptr<const void>> owners_;
  std::map<std::string, Layout> layouts_;
  std::optional<std::size_t> least_kernel_bytes_;
  std::optional<records::Finding> host_compute_;
  bool needs_simulator_ = false;
  bool made_a_claim_ = false;
};

void emit_report(const char* who, const Case& chosen, const Reply& reply) {
  if (reply.report_json) emit(records::ReportEvent{who, chosen.label, reply.report_json});
}

// The grader shows the last one: that of the first case that fails, or else the first of all.
void emit_output(const Attempt& attempt, const Case& chosen) {
  static bool showed_any = false, showed_failure = false;
  const bool failed = attempt.fault || !std::ranges::all_of(attempt.findings, is_leak);
  const std::string& printed = attempt.answer.printed;
  if (showed_failure || (showed_any && !failed)) return;
  if (showed_any || !printed.empty()) emit(records::OutputEvent{chosen.label, printed});
  showed_any |= !printed.empty();
  showed_failure = failed;
}

}  // namespace

void Trial::expect_reported(const std::string& name, Near expected) {
  const double got = reported(name);
  Mismatches wrong(1);
  if (!expected.accepts(got)) wrong.add(0, got, expected, /*unwritten=*/false);
  conclude(
      name, wrong, [=](std::size_t) { return got; }, [=](std::size_t) { return expected; });
}

Attempt attempt(const Case& chosen, const Plan& plan) {
  Attempt result;
  JudgedTrial trial(chosen, plan, result);
  try {
    chosen.problem(trial);
    if (!trial.made_a_claim())
      throw InternalError("the check for " + chosen.label + " expects nothing");
  } catch (const EarlyStop&) {
    // If a mistake ended it, that is among the findings.
  } catch (const std::exception& error) {
    result.fault = records::fault_of(error);
  }
  if (!result.failed() && trial.host_compute()) result.findings.push_back(*trial.host_compute());
  result.answer.outputs.clear();
  return result;
}

std::optional<Attempt> attempt_in_full(const Case& chosen, Plan plan, const Attempt& sampled) {
  const double instructions = work_of(sampled.answer.report->launches).instructions;
  if (sampled.answer.was_cut_short() || instructions > kMostInstructionsToSettleADoubt) {
    return std::nullopt;
  }
  plan.answer.simulator->stop();  // What the first call set up must not make this one faster.
  plan.baseline = {};
  plan.full_run_instructions = 0;
  Attempt full = attempt(chosen, plan);
  const bool ran_out_of_time = std::ranges::any_of(full.findings, [](const auto& finding) {
    return finding.type == FindingType::kHangTimeLimit;
  });
  if (ran_out_of_time) return std::nullopt;
  full.baseline = sampled.baseline;
  full.baseline_is_recalled = sampled.baseline_is_recalled;
  return full;
}

Attempt without_findings_of_sampling(const Case& chosen, const Plan& plan, Attempt first) {
  if (first.fault || !first.answer.sampled() || first.answer.report->timeline.size() < 2) {
    return first;
  }
  // The simulator's own findings, and no others, can come from such reads.
  if (std::ranges::all_of(first.answer.findings, is_leak)) return first;
  if (auto full = attempt_in_full(chosen, plan, first)) return *std::move(full);
  first.findings.clear();
  first.fault = {records::Cause::kUnsupported,
                 "at " + chosen.label +
                     " this answer is too long to simulate in full, and it fails on a sample of "
                     "its blocks, so it needs a GPU"};
  return first;
}

void report(const Attempt& attempt, const Case& chosen, const std::string& stage) {
  if (options().keep_reports) {
    emit_report("answer", chosen, attempt.answer);
    emit_report("baseline", chosen, attempt.baseline);
  }
  emit_output(attempt, chosen);
  for (const records::Finding& note : attempt.answer.notes) report_note(stage, chosen.label, note);
  for (const records::Finding& finding : attempt.findings) {
    const bool is_missing = finding.type == FindingType::kMissingFunctionUndefined;
    report_finding(is_missing ? "correct" : stage, chosen.label, finding);
  }
  if (attempt.fault) report_fault(*attempt.fault);
}

}  // namespace warpbook
