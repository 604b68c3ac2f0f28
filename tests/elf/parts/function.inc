/* Opens and closes functions in assembly. */
#include "macros.inc"

.macro begin name, binding=globl
    .\binding \name
    .type \name, %function
\name:
.endm

.macro end name
    .size \name, . - \name
.endm

/* A function of one macro or instruction. */
.macro function name, binding, body:vararg
    begin \name, \binding
    \body
    end \name
.endm

    .text
