/* What every AArch64 assembly file starts with. */

#define bti_c hint 34
#define bti_j hint 36
#define paciasp hint 25
#define autiasp hint 29

.macro label name
    .globl \name
    .hidden \name
\name:
.endm

.macro public_function name
    .globl \name
    .type \name, %function
    .p2align 4
\name:
    .cfi_startproc
    bti_c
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
    adrp x9, \handler
    add x9, x9, :lo12:\handler
    b arch_capture
end \name
.endm

/* Without this note, linking Roost would switch BTI and pointer authentication off. */
    .section .note.gnu.property, "a"
    .p2align 3
    .word 4, 16, 5 /* sizes of name and descriptor; NT_GNU_PROPERTY_TYPE_0 */
    .asciz "GNU"
    .word 0xc0000000, 4, 3, 0 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI and PAC */

    .section .note.GNU-stack, "", %progbits
    .text
