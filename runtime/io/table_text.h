// The encodings in which spreadsheets save text.
#pragma once

#include <string>
#include <string_view>

namespace pfl {

/// UTF-8, UTF-16 or Windows-1252 as UTF-8, with no byte-order mark and "\n" at the ends of lines.
std::string decode_table_text(std::string_view bytes, std::string_view file_name);

std::string from_windows_1252(std::string_view bytes);
/// The bytes that UTF-8 text may have been read from. What the code page lacks becomes `?`.
std::string to_windows_1252(std::string_view text);

}  // namespace pfl
