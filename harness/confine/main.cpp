// Confines itself and becomes another program. It starts once for each compiler and runner, so it
// only applies what grader/warpbook/confinement/ has decided.
//
//   confine SCRATCH FILTER [--keep NAME | --keep-prefix START | --allow RIGHTS PATH]...
//           (--landlock | --pass-filter DESCRIPTOR) PROGRAM [ARGUMENT...]
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "checked.h"
#include "filter.h"
#include "landlock.h"

namespace warpbook::confine {
namespace {

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  checked(getrlimit(resource, &limit), "reading a limit");
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  checked(setrlimit(resource, &limit), "setting a limit");
}

void limit_files() {
  lower_limit(RLIMIT_FSIZE, 256 << 20);
  lower_limit(RLIMIT_NOFILE, 256);
  lower_limit(RLIMIT_CORE, 0);
  std::signal(SIGXFSZ, SIG_IGN);  // The write fails instead, which a compiler can put into words.
}

std::vector<char*> variables_starting_with(const std::vector<std::string>& starts) {
  std::vector<char*> kept;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto matches = [&](const std::string& start) {
      return std::string_view(*variable).starts_with(start);
    };
    if (std::any_of(starts.begin(), starts.end(), matches)) kept.push_back(*variable);
  }
  return kept;
}

void enter(std::span<char*> arguments) {
  const auto next = [&]() -> std::string {
    if (arguments.size() < 2) throw std::invalid_argument("a program must follow the options");
    const char* const word = arguments.front();
    arguments = arguments.subspan(1);
    return word;
  };
  const std::string scratch = next();
  const Filter filter(next());
  std::vector<std::string> kept;
  std::vector<Grant> grants;
  std::string option = next();
  for (;; option = next()) {
    if (option == "--keep") {
      kept.push_back(next() + "=");
    } else if (option == "--keep-prefix") {
      kept.push_back(next());
    } else if (option == "--allow") {
      grants.push_back({.rights = std::stoull(next()), .path = next()});
    } else {
      break;
    }
  }

  limit_files();
  if (option == "--landlock") {
    restrict_to(grants);
    checked(chdir(scratch.c_str()), scratch);
    filter.load();
  } else if (option == "--pass-filter") {
    filter.offer_on(std::stoi(next()));
  } else {
    throw std::invalid_argument("there is no option " + option);
  }

  std::string home = "HOME=" + scratch, temporary = "TMPDIR=" + scratch;
  std::vector<char*> environment = variables_starting_with(kept);
  environment.insert(environment.end(), {home.data(), temporary.data(), nullptr});
  checked(execvpe(arguments.front(), arguments.data(), environment.data()), arguments.front());
}

}  // namespace
}  // namespace warpbook::confine

int main(int argc, char** argv) {
  try {
    warpbook::confine::enter({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cannot confine: %s\n", error.what());
  }
  return 1;
}
