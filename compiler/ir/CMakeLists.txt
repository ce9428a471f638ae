pfl_layer(ir PUBLIC pfl_value)
