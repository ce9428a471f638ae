#include "runtime/base/text.h"

#include <vector>

#include <catch2/catch.hpp>

namespace pfl {
namespace {

TEST_CASE("floats print in the shortest form, with an exponent only at the extremes") {
  CHECK(format_float(2) == "2");
  CHECK(format_float(0.1 + 0.2) == "0.30000000000000004");
  CHECK(format_float(1e-5) == "0.00001");
  CHECK(format_float(9.5e-6) == "9.5e-6");
  CHECK(format_float(9999999999999998.0) == "9999999999999998");
  CHECK(format_float(-1e16) == "-1e16");
}

TEST_CASE("a number must be all of the text") {
  CHECK(parse_float(" +2.5 ") == 2.5);
  CHECK(parse_int("-12") == -12);
  CHECK_FALSE(parse_float("2,5"));
  CHECK_FALSE(parse_float(""));
  CHECK_FALSE(parse_int("+-1"));
  CHECK_FALSE(parse_int("9223372036854775808"));
}

TEST_CASE("ill-formed UTF-8 is found") {
  CHECK_FALSE(find_invalid_utf8("Zoë 苔 🌿"));
  CHECK(find_invalid_utf8("caf\xe9") == 3);
  CHECK(find_invalid_utf8("\xc0\x80") == 0);
  CHECK(find_invalid_utf8("\xe0\x80\x80") == 0);
  CHECK(find_invalid_utf8("a\xed\xa0\x80") == 1);
  CHECK(find_invalid_utf8("\xf4\x90\x80\x80") == 0);
}

TEST_CASE("text from a file cannot drive a terminal") { CHECK(printable("a\x1b[2Jé\xff") == "a\uFFFD[2Jé\uFFFD"); }

TEST_CASE("only a close name is suggested") {
  const std::vector<std::string> names = {"height", "Window", "x"};
  CHECK(suggest("hieght", names) == "did you mean `height`?");
  CHECK(suggest("window", names) == "did you mean `Window`?");
  CHECK(suggest("y", names).empty());
  CHECK(suggest("chimney", names).empty());
}

}  // namespace
}  // namespace pfl
