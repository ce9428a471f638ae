pfl_layer(builtins PUBLIC pfl_layout pfl_surface pfl_derive pfl_direction pfl_value pfl_scene PRIVATE pfl_spatial pfl_fracture pfl_io pfl_classify)
