// The syntax of PFL. It has no actions, and needs at most two tokens of lookahead, so that it parses in SLL mode in
// linear time. compiler/syntax reports what the grammar lets through for the sake of a better message.
grammar Pfl;

// An `if` or `match` that follows `;`, `{` or `}` is given these types before parsing. It is a statement, which ends
// at its brace; anywhere else it is an operand. The name `test` becomes a TEST where a string follows it.
tokens { LEADING_IF, LEADING_MATCH, TEST }

script : run (';' run)* EOF ;

// A hole in a string, or a call on the command line.
loneExpression : expression EOF ;

// ---- Statements

block : '{' run (';' run)* '}' ;

// What stands between two semicolons. The last expression of a block needs none, and is the block's value.
run : bracedStatement* plainStatement? ;

bracedStatement
  : LEADING_IF ifRest
  | LEADING_MATCH matchRest
  | whileLoop
  | forLoop
  | bracedDeclaration
  | testBlock
  ;

plainStatement : action | binding | importDeclaration | globalDeclaration | adjective ;

action
  : RETURN expression?
  | BREAK
  | CONTINUE
  | expression (assign=('=' | '+=' | '-=' | '*=' | '/=' | '%=') expression)?
  ;

binding : (LET | VAR) name (':' type)? '=' expression ;

whileLoop : 'while' operation block ;

// With a type, the loop is a query.
forLoop : 'for' name (',' name | ':' type)? 'in' (operation (WHERE operation)? | selection) block ;

// ---- Declarations

importDeclaration : 'import' (STRING | path+=name ('.' path+=name)*) ('as' alias=name)? ;

globalDeclaration : PUB? (CONST | PARAM) name (':' type)? '=' expression ('in' operation)? ;

adjective : PUB? 'adjective' name '=' expression ;

bracedDeclaration : PUB? (function | structure | enumeration | classDeclaration | lsystem | shapeGrammar) ;

function : (FN | FILTER) name typeParameters? parameters ('->' type)? block ;

typeParameters : '<' name (',' name)* '>' ;

parameters : '(' (parameter (',' parameter)* ','?)? ')' ;

parameter : VAR? name ':' type ('=' expression)? ('in' operation)? ;

structure : 'struct' name fields ;

classDeclaration : 'class' name (':' qualifiedName)? fields ;

fields : '{' (field ';')* '}' ;

field : name (':' type)? ('=' expression)? ;

enumeration : 'enum' name '{' (name (',' name)* ','?)? '}' ;

// After `in` comes the file of the scene that it starts from.
testBlock : TEST title=STRING ('in' sceneFile=STRING)? block ;

// ---- Types

type : singleType ('|' singleType)* ;

singleType : functionType | plainType QUESTION? ;

functionType : FN '(' (type (',' type)*)? ')' ('->' singleType)? ;

plainType
  : qualifiedName ('<' type '>')?  # NamedType
  | '[' type (':' type)? ']'       # CollectionType
  | '(' type ')'                   # GroupedType
  ;

// ---- Expressions

expression : closure | selection | operation ;

closure : '|' (closureParameter (',' closureParameter)*)? '|' (block | expression) ;

closureParameter : name (':' singleType)? ;

selection : 'select' name ':' type 'in' operation (WHERE operation)? ;

// From tight to loose.
operation
  : primary                                                        # Operand
  | operation arguments                                            # Call
  | operation '.' name                                             # Member
  | operation '[' expression ']'                                   # Index
  | <assoc=right> operation op='^' operation                       # Binary
  | op='-' operation                                               # Unary
  | operation op=('*' | '/' | '%') operation                       # Binary
  | operation op=('+' | '-') operation                             # Binary
  | operation op=('..' | '..=') operation                          # Binary
  | <assoc=right> operation op='??' operation                      # Binary
  | operation op=('==' | '!=' | '<' | '<=' | '>' | '>=') operation # Binary
  | op='not' operation                                             # Unary
  | operation op='and' operation                                   # Binary
  | operation op='or' operation                                    # Binary
  ;

primary
  : (INTEGER | FLOAT | STRING | TRUE | FALSE | NONE)  # Literal
  | name                                              # Reference
  | '(' expression ')'                                # Grouped
  | '[' (COLON | entry (',' entry)* ','?)? ']'        # Collection
  | IF ifRest                                         # IfOperand
  | MATCH matchRest                                   # MatchOperand
  ;

entry : expression (':' expression)? ;

arguments : '(' (argument (',' argument)* ','?)? ')' ;

argument : (name '=')? expression ;

ifRest : (LET name '=')? operation block (ELSE (block | IF ifRest))? ;

matchRest : operation '{' arms? '}' ;

arms : operation ('|' operation)* '=>' (block ','? arms? | action (',' arms?)?) ;

qualifiedName : name ('.' name)? ;

name
  : NAME
  | PARAM | FILTER | 'adjective'
  | 'split' | 'comp' | 'decompose' | 'interpret'
  | 'axiom' | 'ignore' | 'consider' | 'steps' | 'angle' | 'step' | 'width' | 'tropism' | 'sides' | 'materials'
  | 'attribute' | 'priority'
  ;

// ---- Productions

lsystem : 'lsystem' name parameters (':' qualifiedName)? '{' (setting ';' | section | wordProduction ';')* '}' ;

setting
  : ('axiom' | 'ignore' | 'consider') word
  | ('steps' | 'angle' | 'step' | 'width' | 'tropism' | 'sides' | 'materials') expression (',' expression)?
  ;

section : ('decompose' | 'interpret') '{' (wordProduction ';')* '}' ;

wordProduction : first=pattern ('<' second=pattern)? ('>' right=pattern)? condition? '->' word weight? ;

condition : ':' operation ;

weight : ':' operation ;

// Words stay flat, as braces are symbols too. Runs of letters are split, and brackets matched, by the checker.
pattern : patternItem+ ;

patternItem : symbols symbolParameters? | '[' | ']' ;

word : wordItem+ ;

wordItem : symbols arguments? | '[' | ']' | '{' | '}' ;

symbols
  : NAME | INTEGER | FLOAT
  | '+' | '-' | '&' | '^' | '\\' | '/' | '|' | '.' | '..' | '!' | '\'' | '$' | '%' | '~'
  | QUESTION | '??'
  ;

symbolParameters : '(' (closureParameter (',' closureParameter)*)? ')' ;

shapeGrammar : 'grammar' name parameters (':' qualifiedName arguments?)? '{' (shapeItem ';')* '}' ;

shapeItem
  : 'axiom' successor
  | 'attribute' name (':' type)? '=' expression
  | 'priority' INTEGER
  | shapeProduction
  ;

shapeProduction : NAME symbolParameters? condition? '->' successor weight? ;

successor : shapeStep+ ;

shapeStep
  : 'split' arguments splitParts
  | 'comp' arguments '{' component ('|' component)* '}'
  | '[' successor ']'
  | NAME ('.' NAME)? arguments?
  ;

splitParts : '{' splitPart ('|' splitPart)* '}' ;

splitPart : ('\'' | '~')? operation ':' successor | splitParts '*'? ;

component : name ':' successor ;

// ---- Tokens

BREAK : 'break' ;
CONST : 'const' ;
CONTINUE : 'continue' ;
ELSE : 'else' ;
FALSE : 'false' ;
FILTER : 'filter' ;
FN : 'fn' ;
IF : 'if' ;
LET : 'let' ;
MATCH : 'match' ;
NONE : 'none' ;
PARAM : 'param' ;
PUB : 'pub' ;
RETURN : 'return' ;
TRUE : 'true' ;
VAR : 'var' ;
WHERE : 'where' ;

COLON : ':' ;
QUESTION : '?' ;
SEMICOLON : ';' ;

NAME : LETTER (LETTER | [0-9\u0300-\u036F])* ;

// A float has digits on both sides of its dot, so that `0..n` is a range.
FLOAT : DIGITS ('.' DIGITS EXPONENT? | EXPONENT) ;
INTEGER : DIGITS | '0x' [0-9a-fA-F]+ ;

// Each hole is parsed again, as a loneExpression.
STRING : '"' (~["\\{\n] | '\\' ~[\nu] | '\\u{' [0-9a-fA-F]* '}' | '{{' | '{' (HOLE_TEXT HOLE_REST)? '}')* '"' ;

DOC_COMMENT : '##' ~'\n'* -> channel(HIDDEN) ;
COMMENT : '#' ~'\n'* -> skip ;
SPACE : [ \t\n\f\u00A0]+ -> skip ;
STRAY : . ;

fragment LETTER : [a-zA-Z_\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02AF\u0370-\u1FFF\u3040-\uD7FF] ;
fragment DIGITS : [0-9] ('_'? [0-9])* ;
fragment EXPONENT : [eE] [+-]? [0-9]+ ;
fragment HOLE_TEXT : ~["{}\n] | STRING ;
fragment HOLE_REST : (HOLE_TEXT | '{' HOLE_REST '}')* ;
