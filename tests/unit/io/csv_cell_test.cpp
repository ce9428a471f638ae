#include "runtime/io/csv_cell.h"

#include <catch2/catch.hpp>

namespace pfl::test {
namespace {

TEST_CASE("a cell keeps its line ends, and no other control character") {
  CHECK(csv_cell("one\ntwo\r\nthree") == "\"one\ntwo\nthree\"");
  CHECK(csv_cell("\n=1+1") == "\"'\n=1+1\"");
  CHECK(csv_cell("a\x1b") == "a\uFFFD");
}

}  // namespace
}  // namespace pfl::test
