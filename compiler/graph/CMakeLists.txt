pfl_layer(graph PUBLIC pfl_assist)
