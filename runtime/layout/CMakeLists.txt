pfl_layer(layout PUBLIC pfl_spatial)
