#include "runtime/io/table.h"

#include <catch2/catch.hpp>

namespace pfl {
namespace {

using Catch::Contains;
using Cells = std::vector<std::vector<std::string>>;
using namespace std::string_view_literals;

/// The header, then the rows.
Cells cells(std::string_view bytes) {
  const Table table = parse_table(bytes, "t.csv");
  Cells all = {table.columns};
  for (const TableRow& row : table.rows) all.push_back(row.cells);
  return all;
}

std::optional<double> first_number(std::string_view bytes) {
  const Table table = parse_table(bytes, "t.csv");
  return parse_table_number(table.rows.at(0).cells.at(0), table);
}

std::string utf16(std::u16string_view text, bool is_big_endian) {
  std::string bytes;
  for (const char16_t unit : text)
    for (const bool is_high : {is_big_endian, !is_big_endian}) bytes += static_cast<char>(is_high ? unit >> 8U : unit);
  return bytes;
}

TEST_CASE("a table reads the same however it was saved") {
  const std::string_view bytes = GENERATE(
      "name,size\noak,3\nelm,4\n"sv, "\xef\xbb\xbfname,size\r\noak,3\r\nelm,4"sv, "name,size\roak,3\relm,4\r"sv,
      "name;size\noak;3\nelm;4\n\x1a"sv, "name\tsize\noak\t3\nelm\t4\n"sv, "sep=:\nname:size\noak:3\nelm:4"sv,
      "\"name\";\"size\"\n\"oak\";\"3\"\n\"elm\";4"sv, "\n\nname,size\n\noak,3\n,\n  \nelm,4\n,\n"sv,
      "name,size,,\noak,3,,\nelm,4\n"sv, ",name,,size\n,oak,,3\n,elm,,4\n"sv,
      " name\u00a0, \"size \" \noak , 3\nelm, \"4\"\n"sv, "Trees\nname,size\noak,3\nelm,4\n"sv,
      "Trees;\nMarch, by size;\n;\nname;size\noak;3\nelm;4\n"sv, "Trees, all\nname;size\noak;3\nelm;4\n"sv);
  CAPTURE(bytes);
  CHECK(cells(bytes) == Cells{{"name", "size"}, {"oak", "3"}, {"elm", "4"}});
}

TEST_CASE("tables in other encodings become UTF-8") {
  for (const bool is_big_endian : {false, true}) {
    CHECK(cells(utf16(u"\ufeffé\tb\r\n🌳\t€", is_big_endian)) == Cells{{"é", "b"}, {"🌳", "€"}});
    CHECK(cells(utf16(u"a\n€", is_big_endian)) == Cells{{"a"}, {"€"}});
  }
  CHECK(cells("caf\xe9\n\x80 \x9f") == Cells{{"café"}, {"€ Ÿ"}});
}

TEST_CASE("quotes hold separators, quotes and lines") {
  const std::string_view bytes = "a,b\r\n\"x,\r\n\"\"y\"\"\",\" z\"\r\n\r\n12\" pipe,\r\n";
  CHECK(cells(bytes) == Cells{{"a", "b"}, {"x,\n\"y\"", " z"}, {"12\" pipe", ""}});
  CHECK(parse_table(bytes, "t.csv").rows.at(1).line == 5);
  CHECK(parse_table("sep=;\na;b\n1;2", "t.csv").rows.at(0).line == 3);
}

TEST_CASE("the separator and the header are found among look-alikes") {
  CHECK(cells("a;size, m\nx;1,5\n") == Cells{{"a", "size, m"}, {"x", "1,5"}});
  CHECK(cells("a,b\nx;y;z,1\nu;v;w,2\n") == Cells{{"a", "b"}, {"x;y;z", "1"}, {"u;v;w", "2"}});
  CHECK(cells("size\n1,5\n2,5\n3\n") == Cells{{"size"}, {"1,5"}, {"2,5"}, {"3"}});
  CHECK(cells("tags\na;b\nc\nd\n") == Cells{{"tags"}, {"a;b"}, {"c"}, {"d"}});
  CHECK(cells(",a\n0,x\n") == Cells{{"column 1", "a"}, {"0", "x"}});
  CHECK(cells("Trees, March\n\na,b,c\n1,2,3\n") == Cells{{"a", "b", "c"}, {"1", "2", "3"}});
  CHECK(cells("Trees\nname,2020,2021\noak,2,3\n") == Cells{{"name", "2020", "2021"}, {"oak", "2", "3"}});
  CHECK(cells("a,b") == Cells{{"a", "b"}});
}

TEST_CASE("a faulty table is refused with its line") {
  CHECK_THROWS_WITH(cells("a,b\n1,2\n1,2,3\n"), "t.csv:3: this row has 3 cells, but the header on line 1 has 2");
  CHECK_THROWS_WITH(cells("a,b\nx,y,z\nu,v,w\n"), Contains("t.csv:2: this row has 3 cells"));
  CHECK_THROWS_WITH(cells("a;b\n\n1\n"), Contains("t.csv:3: this row has 1 cell,"));
  CHECK_THROWS_WITH(cells("a,b, a\n"), "t.csv:1: columns 1 and 3 are both called `a`");
  CHECK_THROWS_WITH(cells("a,b\n1,\"2\n3,4\n"), "t.csv:2: a quote is never closed");
  CHECK_THROWS_WITH(cells("a,b\n1,\"2\n3,\"4\"\n"), "t.csv:2: a quote is never closed");
  CHECK_THROWS_WITH(cells("a,b\n\"1\"x,2\n"), Contains("t.csv:2: text follows"));
  CHECK_THROWS_WITH(cells(" \n,\n"), "t.csv: the table is empty");
  CHECK_THROWS_WITH(cells(""), "t.csv: the table is empty");
  CHECK_THROWS_WITH(cells("PK\3\4"), Contains("workbook"));
  CHECK_THROWS_WITH(cells("abc\0"sv), Contains("not text"));
  CHECK_THROWS_WITH(cells("\xff\xfe!"), Contains("UTF-16"));
  CHECK_THROWS_WITH(cells("é\n\xe9\n"), Contains("t.csv:2: this line is not UTF-8"));
}

TEST_CASE("cells with one reading are numbers in any table") {
  for (const char* cell :
       {"1234.5", "+1234,5", "1,234.5", "1.234,5", "1 234,5", "1\u00a0234,5", "1'234.5", "1,2345E+3"})
    CHECK(parse_table_number(cell, {}) == 1234.5);
  CHECK(parse_table_number("\u22120,125", {}) == -0.125);
  CHECK(parse_table_number("1.234.567", {}) == 1234567);
  CHECK(parse_table_number("12 m", {}) == 12);
  CHECK(parse_table_number("5%", {}) == 0.05);
  for (const char* cell :
       {"", "-", ".", "nan", "inf", "1e999", "1e", "--1", "1,2,3", "24.12.2026", "12 kg", "%", "1 2"})
    CHECK(parse_table_number(cell, {}) == std::nullopt);
}

TEST_CASE("cells with two readings are numbers only where the table settles it") {
  CHECK(first_number("a,b\n1.234,x") == 1.234);
  CHECK(first_number("a,b\n\"1,234\",2.5") == 1234);
  CHECK(first_number("a;b\n1,234;2,5") == 1.234);
  CHECK(first_number("a;b\n1.234;2,5") == 1234);
  CHECK(first_number("a;b\n1.234;2.5") == 1.234);
  for (const char* bytes : {"a,b\n\"1,234\",x", "a;b\n1,234;x", "a;b\n1.234;x", "a;b;c\n1.234;2,5;2.5",
                            "a,b\n1.234,\"2,5\"", "a;b\n1,234;2.5"})
    CHECK(first_number(bytes) == std::nullopt);
}

}  // namespace
}  // namespace pfl
