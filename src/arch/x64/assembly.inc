/* What every x86-64 assembly file starts with. cet.h adds the property note without which linking
 * Roost would switch CET off. */
#include <cet.h>

.macro label name
    .globl \name
    .hidden \name
\name:
.endm

.macro public_function name
    .globl \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
    _CET_ENDBR
.endm

.macro function name
    .hidden \name
    public_function \name
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

/* Defines a function that captures its caller's state for a handler: see arch/context.h. */
.macro capture name, handler
public_function \name
    .hidden \handler
    lea \handler(%rip), %r11
    jmp arch_capture
end \name
.endm

    .section .note.GNU-stack, "", @progbits
    .text
