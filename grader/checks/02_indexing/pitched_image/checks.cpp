#include "problem.h"

using namespace warpbook;

static const std::vector<Size> kShapes = {{128, 8}, {129, 17}, {32, 32}, {1, 70}, {1030, 2}};

TEST(Safe, MoreShapes) { expect_safe(cases(mirror_image, kShapes)); }

TEST(Correct, MoreShapes) { expect_correct(cases(mirror_image, kShapes)); }

TEST(Correct, LongSides) { expect_correct(cases(mirror_image, long_sides({4096, 4096}, {3, 2}))); }
