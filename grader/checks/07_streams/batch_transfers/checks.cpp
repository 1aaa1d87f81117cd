#include "problem.h"

using namespace warpbook;

TEST(Correct, OtherRowCounts) { expect_correct(cases(upload_rows, {3, 31, 257, 4099})); }
