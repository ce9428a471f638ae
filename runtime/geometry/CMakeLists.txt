pfl_layer(geometry PUBLIC pfl_math)
