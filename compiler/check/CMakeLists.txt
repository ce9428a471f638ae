pfl_layer(check PUBLIC pfl_syntax pfl_builtins)
