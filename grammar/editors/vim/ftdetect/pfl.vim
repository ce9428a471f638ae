autocmd BufRead,BufNewFile *.pfl set filetype=pfl
