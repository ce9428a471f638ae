pfl_layer(derive PUBLIC pfl_value pfl_scene PRIVATE pfl_spatial)
