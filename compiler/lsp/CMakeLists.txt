pfl_layer(lsp PUBLIC pfl_assist)
