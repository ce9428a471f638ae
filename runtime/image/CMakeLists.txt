find_library(PFL_STB_LIBRARY stb REQUIRED)
find_library(PFL_DEFLATE_LIBRARY deflate REQUIRED)
find_library(PFL_WEBP_LIBRARY webp REQUIRED)
pfl_layer(image PUBLIC pfl_math PRIVATE ${PFL_STB_LIBRARY} ${PFL_DEFLATE_LIBRARY} ${PFL_WEBP_LIBRARY})

# Defines `function`, which fonts.h declares, to give the bytes of a font.
function(pfl_embed_font function font)
  file(READ ${font} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escapes ${digits})
  set(embedded ${PROJECT_BINARY_DIR}/generated/${function}.cpp)
  file(CONFIGURE OUTPUT ${embedded} @ONLY CONTENT [[
#include "runtime/image/fonts.h"

std::string_view pfl::@function@() {
  static constexpr char bytes[] = "@escapes@";
  return {bytes, sizeof bytes - 1};
}
]])
  target_sources(pfl_image PRIVATE ${embedded})
endfunction()

find_file(PFL_FONT Roboto-Regular.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF REQUIRED)
find_file(PFL_MARKER_FONT KaushanScript-Regular.otf PATHS /usr/share/fonts
          PATH_SUFFIXES opentype/kaushanscript OTF REQUIRED)
pfl_embed_font(embedded_font ${PFL_FONT})
pfl_embed_font(embedded_marker_font ${PFL_MARKER_FONT})
