// Whose fault a failure is. The type of an exception decides that, and its message never does.
// grader/warpbook/base/errors.py has the same three types.
#pragma once

#include <stdexcept>

namespace warpbook {

// The answer's mistake. It alone may cost a student marks, and it ends as a finding.
class AnswerError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Our limit: something that CUDA allows and the simulator cannot do. The message completes the
// sentence "the simulator does not support ...".
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Our own fault or the machine's. An exception of any other type counts as this one.
class InternalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warpbook
