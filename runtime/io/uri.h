// The encodings of URIs.
#pragma once

#include <string>
#include <string_view>

namespace pfl {

bool is_data_uri(std::string_view uri);
/// Throws if the data is damaged.
std::string decode_data_uri(std::string_view uri);
std::string encode_data_uri(std::string_view media_type, std::string_view bytes);

/// A `%` without two hexadecimal digits stands for itself, and so does `+`.
std::string percent_decode(std::string_view text);
std::string percent_encode(std::string_view text);

}  // namespace pfl
