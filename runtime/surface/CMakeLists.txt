pfl_layer(surface PUBLIC pfl_derive PRIVATE pfl_spatial)
