include(antlr/find.cmake)

set(grammar ${PROJECT_SOURCE_DIR}/grammar/Pfl.g4)
set(generated ${PROJECT_BINARY_DIR}/generated/antlr)
add_custom_command(
  OUTPUT ${generated}/PflLexer.cpp ${generated}/PflLexer.h ${generated}/PflParser.cpp ${generated}/PflParser.h
  COMMAND ${PFL_ANTLR} -Dlanguage=Cpp -encoding UTF-8 -no-listener -Werror -package pfl_grammar -Xexact-output-dir
          -DcontextSuperClass=pfl::syntax::RuleNode -o ${generated} ${grammar}
  DEPENDS ${grammar} ${PFL_ANTLR}
  COMMENT "Generating the parser")

add_library(pfl_grammar STATIC ${generated}/PflLexer.cpp ${generated}/PflParser.cpp)
target_include_directories(pfl_grammar SYSTEM PUBLIC ${generated} ${PFL_ANTLR_INCLUDE})
target_compile_options(pfl_grammar PUBLIC ${PFL_ANTLR_FLAGS} PRIVATE -w)
set_source_files_properties(${generated}/PflParser.cpp PROPERTIES
                            COMPILE_OPTIONS "-include;${CMAKE_CURRENT_SOURCE_DIR}/rule_context.h")
target_link_libraries(pfl_grammar PUBLIC ${PFL_ANTLR_RUNTIME})

pfl_layer(syntax PUBLIC pfl_base PRIVATE pfl_grammar)
