find_program(PFL_ANTLR NAMES antlr4 antlr REQUIRED)
find_path(PFL_ANTLR_INCLUDE antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
# Statically if possible, as each shared library adds to the start-up time.
find_library(PFL_ANTLR_RUNTIME NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)

set(grammar ${PROJECT_SOURCE_DIR}/grammar/Pfl.g4)
set(generated ${PROJECT_BINARY_DIR}/generated/antlr)
add_custom_command(
  OUTPUT ${generated}/PflLexer.cpp ${generated}/PflLexer.h ${generated}/PflParser.cpp ${generated}/PflParser.h
  COMMAND ${PFL_ANTLR} -Dlanguage=Cpp -encoding UTF-8 -no-listener -Werror -package pfl_grammar -Xexact-output-dir
          -DcontextSuperClass=pfl::syntax::RuleNode -o ${generated} ${grammar}
  DEPENDS ${grammar}
  COMMENT "Generating the parser")

add_library(pfl_grammar STATIC ${generated}/PflLexer.cpp ${generated}/PflParser.cpp)
target_include_directories(pfl_grammar SYSTEM PUBLIC ${generated} ${PFL_ANTLR_INCLUDE})
# ANTLR before 4.10 writes u8 literals where it means char.
target_compile_options(pfl_grammar PUBLIC -fno-char8_t PRIVATE -w)
set_source_files_properties(${generated}/PflParser.cpp PROPERTIES
                            COMPILE_OPTIONS "-include;${CMAKE_CURRENT_SOURCE_DIR}/rule_context.h")
target_link_libraries(pfl_grammar PUBLIC ${PFL_ANTLR_RUNTIME})

pfl_layer(syntax PUBLIC pfl_base PRIVATE pfl_grammar)
