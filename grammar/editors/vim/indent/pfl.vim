" Indents by the bracket that ends the line above. `pfl fmt` does the rest.
if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal autoindent indentexpr=PflIndent(v:lnum) indentkeys=0},0),0],!^F,o,O
let b:undo_indent = 'setlocal autoindent< indentexpr< indentkeys<'

function! PflIndent(row) abort
  let above = prevnonblank(a:row - 1)
  let code = substitute(substitute(getline(above), '"\%(\\.\|[^"\\]\)*"', '""', 'g'), '#.*', '', '')
  let steps = (code =~# '[[({]\s*$') - (getline(a:row) =~# '^\s*[])}]')
  return max([0, indent(above) + steps * shiftwidth()])
endfunction
