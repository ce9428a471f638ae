pfl_layer(interp PUBLIC pfl_ir)
