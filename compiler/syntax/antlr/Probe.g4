// What find.cmake tries the generator and the runtime on.
grammar Probe;

words: WORD+ EOF;
WORD: [a-z]+;
SPACE: ' ' -> skip;
