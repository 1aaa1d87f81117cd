#include "judge/limit.h"

#include "judge/events.h"
#include "judge/options.h"
#include "judge/speed_verdict.h"

namespace warpbook {
namespace {

Reply copy_bare(Runner& runner, double within, double up, double down) {
  constexpr double kSecondsAllowed = 40;
  Request request;
  request.numbers = {{"within", within}, {"up", up}, {"down", down}};
  request.simulator = {{"checks", false}, {"meter", true}};
  request.timed = true;
  request.rounds = runner.on_card() ? kRounds : 0;
  request.is_for_limit = true;
  request.wants_outputs = false;
  request.processor_seconds = options().time_scale * kSecondsAllowed;
  Reply reply = runner.call(request);
  if (!reply.finished || !reply.last_error.empty()) throw Fault("a bare copy failed");
  return reply;
}

}  // namespace

Timed times_of(const Reply& reply) {
  if (reply.report.is_object()) return {"modelled", {Lap{reply.report.at("modelled_seconds")}}};
  return {"measured", reply.rounds.empty() ? std::vector{reply.lap} : reply.rounds};
}

Limit find_limit(Runner& runner, const Case& chosen, const Attempt& done) {
  const auto in = static_cast<double>(done.input_bytes);
  double out = 0;
  for (const auto& [name, bytes] : done.answer.output_bytes) out += static_cast<double>(bytes);

  Limit limit;
  if (options().limit == "memory") {
    // A copy both reads and writes each of its bytes.
    limit.work = in + out;
    limit.least = times_of(copy_bare(runner, limit.work / 2, 0, 0));
  } else if (options().limit == "bus") {
    const Timed up = times_of(copy_bare(runner, 0, in, 0));
    const Timed down = times_of(copy_bare(runner, 0, 0, out));
    const bool up_is_busier = median(up.seconds()) > median(down.seconds());
    limit.work = up_is_busier ? in : out;
    limit.least = up_is_busier ? up : down;
    limit.duplex = times_of(copy_bare(runner, 0, in, out));
  } else if (options().limit == "arithmetic") {
    const auto multiply_adds = static_cast<double>(chosen.size.count());
    const double rate = copy_bare(runner, 0, 0, 0).values.at("multiply-adds per second");
    limit.work = 2 * multiply_adds;
    limit.least = {"rated", {Lap{multiply_adds / rate}}};
  } else {
    throw Fault("--limit must be memory, bus or arithmetic");
  }
  return limit;
}

}  // namespace warpbook
