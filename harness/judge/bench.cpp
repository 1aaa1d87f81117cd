#include "judge/bench.h"

#include <deque>

#include "judge/events.h"
#include "judge/limit.h"
#include "judge/options.h"

namespace warpbook {
namespace {

using nlohmann::json;

// A pass gives every contender the same fresh inputs. Passes go forwards and backwards in turn,
// so that a card which warms up or slows down favours nobody.
constexpr int kPassesWithRounds = 2;
constexpr int kPassesWithoutRounds = 7;  // The first only warms up.

struct Contender {
  explicit Contender(const json& described)
      : simulator(Runner::Backend::kSimulator, described.at("sim")),
        card(Runner::Backend::kCard, described.at("gpu")),
        row({{"name", described.at("name")}}) {}

  bool is_out() const { return row.contains("finding") || row.contains("fault"); }

  Runner simulator, card;
  json row;
  Timed timed;
};

json with_times(json row, const Timed& timed) {
  row["basis"] = timed.basis;
  row["seconds"] = timed.seconds();
  row["disturbed"] = timed.is_disturbed();
  return row;
}

// Returns the attempt, if it went well.
std::optional<Attempt> take_turn(Contender& contender, const Case& chosen, Plan plan) {
  plan.answer = {&contender.simulator, options().use_card ? &contender.card : nullptr};
  Attempt result = attempt(chosen, plan);
  contender.simulator.stop();               // Frees its memory for the next.
  std::erase_if(result.findings, is_leak);  // The safe stage has dealt with those.
  if (!result.findings.empty()) contender.row["finding"] = result.findings.front();
  if (!result.fault.empty()) contender.row["fault"] = result.fault;
  if (result.answer.was_cut_short()) contender.row["fault"] = "it is too long to simulate";
  if (contender.is_out()) return std::nullopt;

  const Timed timed = times_of(result.answer);
  contender.timed.basis = timed.basis;
  const bool warms_up = timed.basis == "measured" && plan.rounds == 0 && plan.repeat == 0;
  if (warms_up) return result;
  for (const Lap& lap : timed.laps) contender.timed.laps.push_back(lap);
  return result;
}

void compare_on(const Case& chosen, Plan plan) {
  std::deque<Contender> contenders;
  for (const json& described : options().bench.at("contenders")) contenders.emplace_back(described);

  std::optional<Attempt> done;
  const auto is_modelled = [&] { return done && done->answer.report.is_object(); };
  const int passes = plan.rounds > 0 ? kPassesWithRounds : kPassesWithoutRounds;
  for (; plan.repeat < passes && !is_modelled(); ++plan.repeat) {
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      Contender& contender = contenders[plan.repeat % 2 == 0 ? turn : contenders.size() - 1 - turn];
      if (contender.is_out()) continue;
      if (auto result = take_turn(contender, chosen, plan)) done = std::move(result);
    }
  }

  json rows = json::array();
  for (const Contender& each : contenders) rows.push_back(with_times(each.row, each.timed));
  if (!done) throw Fault("no answer ran: " + rows.dump());
  contenders.clear();

  double work = 0;
  if (!options().limit.empty()) {
    Runner runner = baseline_runner(/*on_card=*/!is_modelled());
    const Limit limit = find_limit(runner, chosen, *done);
    work = limit.work;
    rows.push_back(with_times({{"name", "limit"}}, limit.least));
    if (limit.duplex) rows.push_back(with_times({{"name", "duplex"}}, *limit.duplex));
  }
  emit({{"event", "comparison"},
        {"case", chosen.label},
        {"basis", times_of(done->answer).basis},
        {"device", is_modelled() ? "" : done->answer.device},
        {"work", work},
        {"rows", rows}});
}

}  // namespace

void compare_contenders(const Case& usual, std::uint64_t full_run_instructions) {
  static const std::map<std::string, Data> kinds = {{"random", Data::kRandom},
                                                    {"skewed", Data::kSkewed},
                                                    {"constant", Data::kConstant},
                                                    {"exact", Data::kExact}};
  Plan plan;
  plan.counters = true;
  plan.timed = true;
  plan.full_run_instructions = full_run_instructions;
  plan.rounds = options().use_card && options().bench.at("repeatable") ? kRounds : 0;

  const json& wanted = options().bench.at("data");
  if (wanted.empty()) compare_on(usual, plan);
  for (const json& kind : wanted) compare_on({usual.problem, usual.size, kinds.at(kind)}, plan);
}

}  // namespace warpbook
