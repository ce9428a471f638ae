find_package(Catch2 2 REQUIRED)

add_library(pfl_test_main STATIC unit/main.cpp)
target_link_libraries(pfl_test_main PUBLIC Catch2::Catch2 pfl_options)
target_compile_options(pfl_test_main PUBLIC -O0)

# One program for each layer that has a folder in unit/, so that a layer is tested without those above it.
foreach(layer IN LISTS PFL_LAYERS)
  cmake_path(GET layer FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*.cpp)
  if(sources)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE pfl_${name} pfl_test_main)
    if(name STREQUAL "base")
      target_precompile_headers(test_base PRIVATE <runtime/base/precompiled.h> <catch2/catch.hpp>)
    else()
      target_precompile_headers(test_${name} REUSE_FROM test_base)
    endif()
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME unit/${name} COMMAND test_${name})
  endif()
endforeach()
target_compile_definitions(test_program PRIVATE PFL_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/scripts/data")

# Debian's own comes first, as its packages are installed for that.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# The tests share one code cache, which starts empty, so that each function of the library is compiled once.
set(code_cache ${CMAKE_CURRENT_BINARY_DIR}/code_cache)
add_test(NAME empty_code_cache COMMAND ${CMAKE_COMMAND} -E rm -rf ${code_cache})
set_tests_properties(empty_code_cache PROPERTIES FIXTURES_SETUP code_cache)
function(pfl_runs_program test)
  set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED code_cache
                       ENVIRONMENT "PFL=$<TARGET_FILE:pfl>;PFL_TEST_CACHE=${code_cache}")
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} scripts/*/*.pfl)
foreach(script IN LISTS scripts)
  add_test(NAME ${script} COMMAND Python3::Interpreter scripts/run_scripts.py $<TARGET_FILE:pfl> ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  pfl_runs_program(${script})
endforeach()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/*_test.py)
foreach(suite IN LISTS suites)
  add_test(NAME cli/${suite} COMMAND Python3::Interpreter -B -m unittest ${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  pfl_runs_program(cli/${suite})
endforeach()

foreach(suite embed/package_test.py install/antlr_test.py install/deb_test.py)
  add_test(NAME ${suite} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT
                       "CMAKE=${CMAKE_COMMAND};CXX=${CMAKE_CXX_COMPILER};PFL_BUILD=${PROJECT_BINARY_DIR}")
endforeach()

# package_test.py builds it against the installed package. This gives editors and clang-tidy its compile command.
add_executable(frozen_host EXCLUDE_FROM_ALL cli/data/release-0.1.0/host.cpp)
target_link_libraries(frozen_host PRIVATE pfl::pfl)

add_subdirectory(fuzz)

add_executable(bench_embedding EXCLUDE_FROM_ALL bench/embedding.cpp)
target_link_libraries(bench_embedding PRIVATE pfl::pfl pfl_options)
