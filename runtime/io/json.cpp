#include "runtime/io/json.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/io/json_tree.h"

namespace pfl {

Datum parse_json(std::string_view text, std::string_view file_name) { return Json::parse(text, file_name).to_datum(); }

void check_json_size(std::string_view text, std::string_view file_name) {
  if (text.size() >> 32U != 0) fail("{}: the text is larger than the limit of 4 GiB", file_name);
}

void check_room_for_json(std::string_view text, std::string_view file_name, const Budget& budget) {
  check_json_size(text, file_name);
  budget.check_room(text.size(), 8, file_name);
  // Counting takes time, and so little text needs little room whatever it holds.
  if (text.size() * sizeof(Json) < (budget.limits().max_memory_mib << 20U) / 2) return;
  budget.check_room(static_cast<std::size_t>(std::ranges::count(text, ',')), 2 * sizeof(Json), file_name);
}

std::string to_json(const Datum& datum) { return Json::from_datum(datum).to_text(); }

}  // namespace pfl
