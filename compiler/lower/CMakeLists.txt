pfl_layer(lower PUBLIC pfl_check pfl_ir)
