pfl_layer(tiling PUBLIC pfl_base)
