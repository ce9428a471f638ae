pfl_layer(assist PUBLIC pfl_program)
