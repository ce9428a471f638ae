pfl_layer(program PUBLIC pfl_builtins pfl_direction pfl_io pfl_lower pfl_module PRIVATE pfl_interp pfl_jit)

# The standard library is part of the program. Configuring again when it changes needs no tool to embed it.
set(stdlib ${PROJECT_SOURCE_DIR}/stdlib)
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS RELATIVE ${stdlib} ${stdlib}/*.pfl)
set(modules "")
foreach(name IN LISTS library_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stdlib}/${name})
  file(READ ${stdlib}/${name} text)
  # The files of any other folder are one module, in the order of their names.
  if(NOT name MATCHES "^(prelude|classes)/")
    string(REGEX REPLACE "/.*" ".pfl" name ${name})
  endif()
  list(APPEND modules ${name})
  string(APPEND text_of_${name} "${text}")
endforeach()
list(REMOVE_DUPLICATES modules)
set(entries "")
foreach(name IN LISTS modules)
  string(APPEND entries "{\"${name}\", R\"pfl(${text_of_${name}})pfl\"sv},\n")
endforeach()
set(embedded ${PROJECT_BINARY_DIR}/generated/library_files.cpp)
file(CONFIGURE OUTPUT ${embedded} @ONLY CONTENT [[
#include "compiler/program/library.h"

std::span<const pfl::LibraryFile> pfl::library_files() {
  // Without the suffix, the compiler counts the letters one by one, and Clang gives up.
  using namespace std::string_view_literals;
  static constexpr LibraryFile files[] = {@entries@};
  return files;
}
]])
target_sources(pfl_program PRIVATE ${embedded})
