#include "runtime/io/json.h"

#include "runtime/io/json_tree.h"

namespace pfl {

Datum parse_json(std::string_view text, std::string_view file_name) { return Json::parse(text, file_name).to_datum(); }

std::string to_json(const Datum& datum) { return Json::from_datum(datum).to_text(); }

}  // namespace pfl
