# Finds ANTLR's generator (PFL_ANTLR) and its C++ runtime (PFL_ANTLR_INCLUDE, PFL_ANTLR_RUNTIME), and stops if they do
# not fit together. Their versions do not tell: Debian 12 pairs 4.7.2 with 4.9. So a small parser is built and run.
set(PFL_ANTLR_ROOT "" CACHE PATH "A prefix to take ANTLR from, and nothing else, such as a conda environment")
if(PFL_ANTLR_ROOT)
  set(antlr_places PATHS ${PFL_ANTLR_ROOT} NO_DEFAULT_PATH)
endif()
if(DEFINED PFL_ANTLR_SEARCHED AND NOT PFL_ANTLR_SEARCHED STREQUAL PFL_ANTLR_ROOT)
  unset(PFL_ANTLR CACHE)
  unset(PFL_ANTLR_INCLUDE CACHE)
  unset(PFL_ANTLR_RUNTIME CACHE)
endif()
set(PFL_ANTLR_SEARCHED "${PFL_ANTLR_ROOT}" CACHE INTERNAL "The root that ANTLR was last looked for in")
find_program(PFL_ANTLR NAMES antlr4 antlr ${antlr_places} PATH_SUFFIXES bin REQUIRED)
find_path(PFL_ANTLR_INCLUDE antlr4-runtime.h ${antlr_places} PATH_SUFFIXES antlr4-runtime include/antlr4-runtime REQUIRED)
# Statically if possible, as each shared library adds to the start-up time.
find_library(PFL_ANTLR_RUNTIME NAMES libantlr4-runtime.a antlr4-runtime ${antlr_places} PATH_SUFFIXES lib lib64 REQUIRED)
find_package(Threads REQUIRED)
# ANTLR before 4.10 writes u8 literals where it means char.
set(PFL_ANTLR_FLAGS -fno-char8_t)

function(pfl_check_antlr)
  set(parts "")
  foreach(path ${PFL_ANTLR} ${PFL_ANTLR_INCLUDE}/antlr4-runtime.h ${PFL_ANTLR_RUNTIME})
    file(TIMESTAMP ${path} time UTC)
    string(APPEND parts "${path} ${time} ")
  endforeach()
  if(parts STREQUAL PFL_ANTLR_CHECKED)
    return()
  endif()

  set(work ${CMAKE_BINARY_DIR}/CMakeFiles/antlr_probe)
  file(REMOVE_RECURSE ${work})
  execute_process(COMMAND ${PFL_ANTLR} -Dlanguage=Cpp -no-listener -Xexact-output-dir -o ${work}
                          ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Probe.g4
                  RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT status EQUAL 0 OR NOT EXISTS ${work}/ProbeParser.h)
    message(FATAL_ERROR "${PFL_ANTLR} does not write C++ as ANTLR 4 does, or has no Java to run on: ${status}\n${said}")
  endif()
  file(STRINGS ${work}/ProbeParser.h heading REGEX "by ANTLR")
  string(REGEX REPLACE ".*by " "" generator "${heading}")

  file(WRITE ${work}/probe.cpp [[
#include "ProbeLexer.cpp"
#include "ProbeParser.cpp"
int main() {
  antlr4::ANTLRInputStream text(std::string("two words"));
  ProbeLexer lexer(&text);
  antlr4::CommonTokenStream tokens(&lexer);
  return ProbeParser(&tokens).words()->WORD().size() == 2 ? 0 : 1;
}
]])
  try_run(status compiles SOURCES ${work}/probe.cpp NO_CACHE
          CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PFL_ANTLR_INCLUDE}"
          COMPILE_DEFINITIONS ${PFL_ANTLR_FLAGS} -O0 -w
          LINK_LIBRARIES ${PFL_ANTLR_RUNTIME} Threads::Threads
          COMPILE_OUTPUT_VARIABLE compiler_said RUN_OUTPUT_VARIABLE probe_said)
  if(NOT compiles OR NOT status EQUAL 0)
    file(WRITE ${work}/probe.log "${compiler_said}\n${probe_said}")
    set(step run)
    if(NOT compiles)
      set(step build)
    endif()
    message(FATAL_ERROR "ANTLR's generator and runtime do not fit together: a small parser does not ${step}.\n"
                        "  generator (PFL_ANTLR): ${PFL_ANTLR}, which is ${generator}\n"
                        "  headers (PFL_ANTLR_INCLUDE): ${PFL_ANTLR_INCLUDE}\n"
                        "  library (PFL_ANTLR_RUNTIME): ${PFL_ANTLR_RUNTIME}\n"
                        "  details: ${work}/probe.log\n"
                        "Set PFL_ANTLR_ROOT to a prefix that holds all three in one version.")
  endif()
  message(STATUS "Found ${generator}, and a runtime that fits it: ${PFL_ANTLR_RUNTIME}")
  set(PFL_ANTLR_CHECKED "${parts}" CACHE INTERNAL "The files of ANTLR that were found to fit")
endfunction()
pfl_check_antlr()
