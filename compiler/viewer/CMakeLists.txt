find_path(PFL_MICROHTTPD_HEADERS microhttpd.h REQUIRED)
find_program(PFL_NPM npm REQUIRED)
pfl_layer(viewer PUBLIC pfl_graph pfl_render PRIVATE ${CMAKE_DL_LIBS})

# The page is bundled in the build folder, so that building leaves the sources as they are.
set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
set(work ${CMAKE_CURRENT_BINARY_DIR}/web)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
file(MAKE_DIRECTORY ${work})
add_custom_command(
  OUTPUT ${work}/node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${web}/package.json ${web}/package-lock.json ${work}
  COMMAND ${PFL_NPM} ci --omit=dev --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel error
  DEPENDS ${web}/package.json ${web}/package-lock.json
  WORKING_DIRECTORY ${work}
  COMMENT "Fetching the packages of the viewer's page")
add_custom_command(
  OUTPUT ${work}/page.js ${work}/page.css
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${work}/node_modules ${work}/node_modules/.bin/esbuild ${web}/src/page.tsx
          --bundle --minify --format=esm --target=es2022 --jsx=automatic --legal-comments=eof --log-level=warning
          --outdir=${work}
  DEPENDS ${work}/node_modules/.package-lock.json ${page_sources}
  COMMENT "Bundling the viewer's page")

set(decoders ${work}/node_modules/three/examples/jsm/libs)
set(page_files ${web}/src/index.html ${web}/src/icon.svg ${work}/page.js ${work}/page.css
    ${decoders}/draco/gltf/draco_wasm_wrapper.js ${decoders}/draco/gltf/draco_decoder.wasm)
set(inclusions "")
set(entries "")
foreach(path IN LISTS page_files)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER pfl_${name} label)
  string(APPEND inclusions "asm(R\"(.pushsection .rodata\n${label}: .incbin \"${path}\"\n${label}_end:\n.popsection)\");\n"
         "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${label}[], ${label}_end[];\n")
  string(APPEND entries "{\"${name}\", {${label}, ${label}_end}},\n")
endforeach()
set(embedded ${PROJECT_BINARY_DIR}/generated/page_files.cpp)
file(CONFIGURE OUTPUT ${embedded} @ONLY CONTENT [[
#include "compiler/viewer/page_files.h"

@inclusions@
std::span<const pfl::viewer::PageFile> pfl::viewer::page_files() {
  static const PageFile files[] = {@entries@};
  return files;
}
]])
target_sources(pfl_viewer PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES OBJECT_DEPENDS "${work}/page.js;${work}/page.css")
