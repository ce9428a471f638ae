pfl_layer(scene PUBLIC pfl_geometry)
