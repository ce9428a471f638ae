#include "compiler/repl/parcel.h"

#include <algorithm>

namespace pfl::repl {

void Requirements::add(const Requirements& more) {
  names.insert(more.names.begin(), more.names.end());
  library_modules.insert(more.library_modules.begin(), more.library_modules.end());
  library_functions.insert(more.library_functions.begin(), more.library_functions.end());
  for (const auto& entry : more.entries)
    if (std::ranges::count(entries, entry) == 0) entries.push_back(entry);
  for (const Definition& definition : more.definitions)
    if (std::ranges::count(definitions, definition.syntax, &Definition::syntax) == 0) definitions.push_back(definition);
}

bool Parcel::has_same_value(const Parcel& other) const {
  const auto place = [](const Code& code) {
    return std::tuple(code.file, code.begin, code.end, code.captures_layout, code.signature);
  };
  return layout == other.layout && numbers == other.numbers && texts == other.texts && contents == other.contents &&
         std::ranges::equal(codes, other.codes, {}, place, place);
}

}  // namespace pfl::repl
