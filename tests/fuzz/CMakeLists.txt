find_package(ZLIB REQUIRED)

add_library(fuzz_targets STATIC targets.cpp trial.cpp code_targets.cpp scene_targets.cpp)
target_link_libraries(fuzz_targets PUBLIC pfl_lsp pfl_render PRIVATE ZLIB::ZLIB)
target_compile_definitions(fuzz_targets PRIVATE PFL_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/scripts/data")

add_executable(fuzz_replay replay.cpp)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
add_test(NAME fuzz/found COMMAND fuzz_replay ${CMAKE_CURRENT_SOURCE_DIR}/found)

# It links only with PFL_FUZZ. In other builds it gives editors and clang-tidy their compile commands.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp mutation.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz_replay fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
