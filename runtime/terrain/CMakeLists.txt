pfl_layer(terrain PUBLIC pfl_image pfl_geometry)
