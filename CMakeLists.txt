cmake_minimum_required(VERSION 3.25)
project(pfl VERSION 0.1.0 DESCRIPTION "The Procedural Filter Language" LANGUAGES C CXX)

option(PFL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(PFL_BUILD_TESTS "Build the tests" ON)
set(PFL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(PFL_FUZZ "Instrument the code for libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(PFL_CCACHE ccache)
if(PFL_CCACHE)
  # Without this, ccache keeps nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${PFL_CCACHE})
endif()
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold PFL_HAS_MOLD)
if(PFL_HAS_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed LINKER:--gc-sections)
if(PFL_SANITIZE)
  add_compile_options(-fsanitize=${PFL_SANITIZE} -fno-sanitize-recover=all -O1 -g1 -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PFL_SANITIZE})
endif()
if(PFL_FUZZ)
  # A fuzzer keeps the input and goes on, so that one shallow fault does not hide the rest.
  add_compile_options(-fsanitize=fuzzer-no-link -fsanitize-recover=undefined)
endif()

add_library(pfl_options INTERFACE)
target_include_directories(pfl_options INTERFACE ${PROJECT_SOURCE_DIR})
# A fused multiply-add rounds differently, and results must not depend on the CPU.
target_compile_options(pfl_options INTERFACE -ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                       $<$<BOOL:${PFL_WARNINGS_AS_ERRORS}>:-Werror>)
# Clang finds a deprecated call inside GCC 12's own std::stable_sort, and cannot vectorise instrumented loops.
target_compile_options(pfl_options INTERFACE "$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations;-Wno-pass-failed>")

# Makes the sources of the current folder the library pfl_NAME. PUBLIC and PRIVATE list what it links.
function(pfl_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(pfl_${name} STATIC ${sources})
  target_link_libraries(pfl_${name} PUBLIC pfl_options ${ARGN})
  # Parsing the common headers is a third of most compilations. The first layer does it for all but the parser's, which
  # ANTLR's flags give another dialect.
  if(name MATCHES "^(base|syntax)$")
    target_precompile_headers(pfl_${name} PRIVATE <runtime/base/precompiled.h>)
  else()
    target_precompile_headers(pfl_${name} REUSE_FROM pfl_base)
  endif()
endfunction()

# Lowest first. A layer includes only from those before it, which .ci/check_layers.py reads from this list.
set(PFL_LAYERS
    runtime/base
    runtime/math
    runtime/geometry
    runtime/image
    runtime/scene
    runtime/terrain
    runtime/io
    runtime/value
    runtime/spatial
    runtime/classify
    runtime/direction
    runtime/derive
    runtime/surface
    runtime/fracture
    runtime/tiling
    runtime/layout
    runtime/render
    runtime/builtins
    compiler/syntax
    compiler/check
    compiler/ir
    compiler/lower
    compiler/interp
    compiler/jit
    compiler/module
    compiler/program
    compiler/assist
    compiler/graph
    compiler/viewer
    compiler/embed
    compiler/repl
    compiler/lsp
    compiler/cli
)
foreach(layer IN LISTS PFL_LAYERS)
  add_subdirectory(${layer})
endforeach()
include(compiler/embed/install.cmake)

if(PFL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
