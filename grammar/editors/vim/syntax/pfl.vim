" Colours for PFL. Where two items start at one place, Vim takes the later.
if exists('b:current_syntax')
  finish
endif
let s:saved_options = &cpoptions
set cpoptions&vim

syntax keyword pflKeyword if else match while for in where select return break continue and or not
syntax keyword pflInclude import as
syntax keyword pflDeclaration let var const pub struct class enum
syntax keyword pflDeclaration fn nextgroup=pflDeclaredName skipwhite
syntax keyword pflConstant true false none
syntax match pflDeclaredName /\K\k*/ contained
syntax match pflOperator /->\|=>\|\.\.=\=\|??\|[-+*/%=!<>]=\|[-+*/%^=<>|?]/
syntax match pflNumber /\<\%(0x\x\+\|\d\%(_\=\d\)*\%(\.\d\%(_\=\d\)*\)\=\%([eE][+-]\=\d\+\)\=\)\>/
syntax match pflFunction /\<\K\k*\ze(/
syntax match pflType /\<[[:upper:]]\k*/
syntax match pflNamedConstant /\<\u[A-Z0-9_]\+\>/
syntax match pflType
      \ /\<\%(\%(: \|[:[]\)\@2<=\|\%([^.]\.\)\@2<!\%(\w\+\s*[=:]\)\@!\)\%(bool\|int\|float\|string\|vec[234]\|mat4\|color\)\>/

" These words are names anywhere else.
syntax match pflDeclaration /\<\%(filter\|adjective\)\ze\s\+\K\k*\s*[(<=]/ nextgroup=pflDeclaredName skipwhite
syntax match pflDeclaration /\<param\ze\s\+\K\k*\s*[:=]/
syntax match pflDeclaration /\<test\ze\s*"/

syntax match pflComment /#.*/ contains=@Spell
syntax match pflDocComment /##.*/ contains=@Spell

syntax region pflString start=/"/ end=/"\|$/ contains=pflBadEscape,pflEscape,pflHole
syntax region pflHole matchgroup=pflHoleBrace start=/{/ excludenl end=/}\|$/ contained
      \ contains=@pflCode,pflHoleBlock,pflFormat
syntax region pflHoleBlock start=/{/ excludenl end=/}\|$/ contained contains=@pflCode,pflHoleBlock
syntax match pflFormat /:\%([^}]* in \)\@![^][:(){}|"]*\ze}/ contained
syntax match pflBadEscape /\\./ contained
syntax match pflEscape /\\[ntr"\\]\|\\u{\x\+}\|{{\|}}/ contained

syntax cluster pflComments contains=pflComment,pflDocComment
syntax cluster pflCode contains=pflKeyword,pflDeclaration,pflConstant,pflOperator,pflNumber,pflFunction,pflType,
      \pflNamedConstant,pflString,@pflComments
syntax region pflParentheses start=/(/ end=/)/ contained contains=@pflCode,pflParentheses

" L-systems. A production lasts to its semicolon, as the braces in a word are symbols.
syntax region pflLsystemHead matchgroup=pflDeclaration start=/\<lsystem\>/ end=/\ze{\|\ze;/
      \ contains=pflType,pflParentheses,@pflComments nextgroup=pflLsystem
syntax region pflLsystem matchgroup=pflBrace start=/{/ end=/}/ contained
      \ contains=pflWordRule,pflWordSetting,pflSetting,pflSection,@pflComments
syntax region pflWordRule start=/\ze[^ \t}#;]/ end=/;/ contained contains=@pflWord,pflArrow,pflCondition
syntax region pflWordSetting matchgroup=pflClause start=/\<\%(axiom\|ignore\|consider\)\>/ matchgroup=NONE end=/;/
      \ contained contains=@pflWord
syntax region pflSetting matchgroup=pflClause start=/\<\%(steps\|angle\|step\|width\|tropism\|sides\|materials\)\>/
      \ matchgroup=NONE end=/;/ contained contains=@pflCode
syntax match pflSection /\<\%(decompose\|interpret\)\>/ contained nextgroup=pflLsystem skipwhite skipnl
syntax region pflCondition start=/:/ end=/\ze->\|\ze;/ contained contains=@pflCode,pflParentheses,pflArrow
syntax match pflSymbol /\K\k*/ contained
syntax match pflTurtle /[][{}+&^\\/|.!'$%~?<>-]/ contained
syntax cluster pflWord contains=pflSymbol,pflTurtle,pflParentheses,@pflComments

" Split grammars.
syntax region pflGrammarHead matchgroup=pflDeclaration start=/\<grammar\>/ end=/\ze{\|\ze;/
      \ contains=pflType,pflParentheses,@pflComments nextgroup=pflGrammar
syntax region pflGrammar matchgroup=pflBrace start=/{/ end=/}/ contained contains=@pflSuccessor,pflGrammarSetting
syntax region pflParts start=/{/ end=/}/ contained contains=@pflSuccessor,pflParts
syntax region pflGrammarSetting matchgroup=pflClause start=/\%(^\|[;{]\)\@1<=\s*\zs\%(attribute\|priority\)\>/
      \ matchgroup=NONE end=/;/ contained contains=@pflCode
syntax match pflShapeClause /\<axiom\>\|\<\%(split\|comp\)\ze\s*(/ contained
syntax match pflShape /\<\%(\u[A-Z0-9_]\+\>\)\@![[:upper:]]\k*/ contained
syntax match pflSize /[~']/ contained
syntax match pflArrow /->/ contained
syntax cluster pflSuccessor contains=@pflCode,pflParentheses,pflParts,pflShapeClause,pflShape,pflSize,pflArrow

syntax sync fromstart

highlight default link pflKeyword Keyword
highlight default link pflInclude Include
highlight default link pflDeclaration Keyword
highlight default link pflClause Keyword
highlight default link pflSection Keyword
highlight default link pflShapeClause Keyword
highlight default link pflArrow Label
highlight default link pflConstant Boolean
highlight default link pflNamedConstant Constant
highlight default link pflNumber Number
highlight default link pflOperator Operator
highlight default link pflTurtle Operator
highlight default link pflSize Operator
highlight default link pflFunction Function
highlight default link pflDeclaredName Function
highlight default link pflType Type
highlight default link pflSymbol Tag
highlight default link pflShape Tag
highlight default link pflComment Comment
highlight default link pflDocComment SpecialComment
highlight default link pflString String
highlight default link pflEscape SpecialChar
highlight default link pflBadEscape Error
highlight default link pflHoleBrace Delimiter
highlight default link pflFormat Special

let b:current_syntax = 'pfl'
let &cpoptions = s:saved_options
unlet s:saved_options
