" Comments, indentation and `:make` for PFL.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:##,:# commentstring=#\ %s formatoptions-=t formatoptions+=croqlj
setlocal expandtab shiftwidth=2 softtabstop=2 suffixesadd=.pfl
setlocal makeprg=pfl\ check\ %:S errorformat=%f:%l:%c:\ %trror:\ %m,%f:%l:%c:\ %tarning:\ %m,pfl:\ %trror:\ %m,%-G%.%#

let b:undo_ftplugin = 'setlocal comments< commentstring< formatoptions< expandtab< shiftwidth< softtabstop< suffixesadd< makeprg< errorformat<'
