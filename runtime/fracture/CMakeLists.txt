pfl_layer(fracture PUBLIC pfl_spatial)
