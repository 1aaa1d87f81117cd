#include <gtest/gtest.h>

#include "protocol/events.h"

namespace warpbook::records {
namespace {

// A fact takes only a name from the registry, and only a value of its own type.
static_assert(std::is_constructible_v<Fact, NumberFact, int>);
static_assert(!std::is_constructible_v<Fact, const char*, int>);
static_assert(!std::is_constructible_v<Fact, NumberFact, std::string>);
static_assert(!std::is_constructible_v<Fact, TextFact, int>);

template <typename T>
std::string complaint_about(const char* text) {
  try {
    decoded<T>(parse(text));
  } catch (const BadRecord& error) {
    return error.what();
  }
  return "none";
}

TEST(Record, AFindingKeepsItsFieldsAndComesBackTheSame) {
  const Finding finding{FindingType::kRaceReadWrite,
                        {{fact::kOffset, -4}, {fact::kBuffer, "tile"}},
                        {{.role = "read", .lines = {{"k.cu", 7, 3}}, .block = sim::Dim3{2, 0, 0}}},
                        5};
  const std::string text = encoded(finding);
  EXPECT_EQ(text, R"({"count":5,"facts":{"buffer":"tile","offset":-4},"kind":"race",)"
                  R"("problem":"read-write","sites":[{"block":[2,0,0],"frames":[],)"
                  R"("lines":[{"column":3,"file":"k.cu","line":7}],"role":"read"}]})");
  EXPECT_EQ(encoded(decoded<Finding>(parse(text))), text);
}

TEST(Record, WhatDoesNotFitIsNamed) {
  EXPECT_EQ(complaint_about<Frame>(R"({"module": "a", "offset": 1})"), "none");
  EXPECT_EQ(complaint_about<Frame>(R"({"module": "a"})"), R"("offset": it is missing)");
  EXPECT_EQ(complaint_about<Frame>(R"({"module": 1, "offset": 1})"),
            R"("module": it must be a string)");
  EXPECT_EQ(complaint_about<Frame>(R"({"module": "a", "offset": 1, "size": 2})"),
            R"("size": there is no such field)");
  EXPECT_EQ(complaint_about<Fault>(R"({"cause": "answer", "reason": ""})"),
            R"("cause": it must be one of unsupported, internal)");
  EXPECT_EQ(complaint_about<Finding>(
                R"({"kind": "race", "problem": "x", "sites": [], "facts": {}, "count": 1})"),
            "there is no finding race/x");
}

TEST(Record, IntegersKeepEveryBitAndNeverWrap) {
  EXPECT_EQ(decoded<std::uint64_t>(parse("18446744073709551615")), UINT64_MAX);
  EXPECT_EQ(decoded<std::uint64_t>(parse("4607182418800017409")), 4607182418800017409U);
  EXPECT_EQ(decoded<std::int64_t>(parse("-9223372036854775808")), INT64_MIN);
  EXPECT_NE(complaint_about<int>("2147483648"), "none");
  EXPECT_NE(complaint_about<std::uint64_t>("-1"), "none");
  EXPECT_NE(complaint_about<int>("1.5"), "none");
}

TEST(Record, AnyExceptionButUnsupportedIsInternal) {
  EXPECT_EQ(fault_of(Unsupported("tensor cores")).cause, Cause::kUnsupported);
  EXPECT_EQ(fault_of(std::bad_alloc()).cause, Cause::kInternal);
  EXPECT_EQ(fault_of(std::runtime_error("the simulator does not support x")).cause,
            Cause::kInternal);
}

}  // namespace
}  // namespace warpbook::records
