// A region is the span of a run that one report covers: one call of an answer, or a whole program.
#pragma once

#include "sim/runtime/options.h"
#include "sim/runtime/report.h"

namespace warpbook::sim::runtime {

class Region {
 public:
  explicit Region(const Options& options) : options_(options) {}

  void restart(const Options& options, bool is_whole_program) {
    options_ = options;
    is_whole_program_ = is_whole_program;
    report_ = std::make_unique<Report>();
  }

  const Options& options() const { return options_; }
  bool is_whole_program() const { return is_whole_program_; }
  Report& report() { return *report_; }
  void add(Finding finding) { report_->findings.add(std::move(finding)); }

 private:
  Options options_;
  bool is_whole_program_ = true;
  std::unique_ptr<Report> report_ = std::make_unique<Report>();
};

}  // namespace warpbook::sim::runtime
