pfl_layer(value PUBLIC pfl_math)
