pfl_layer(repl PUBLIC pfl_program PRIVATE pfl_assist)
