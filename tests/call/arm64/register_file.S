/* register_file.h for AArch64. x16 points into the file, and x17 is scratch. */
#include "call/register_file.h"

#define CONDITION_FLAGS 0xf0000000
#define FLOAT_EXCEPTION_FLAGS 0x1f
#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define MIDDLE 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
#define FRAME 176

    .arch armv8-a+sve

/* These take ldr or str. None changes the flags. */
.macro vectors move
    adrp x17, has_sve
    ldrb w17, [x17, :lo12:has_sve]
    cbnz w17, 1f
    .irp n, LOW, 16, 17, MIDDLE, 30, 31
    \move q\n, [x16, FILE_VECTORS + 16 * \n]
    .endr
    b 2f
1:  add x17, x16, FILE_VECTORS
    .irp n, LOW, 16, 17, MIDDLE, 30, 31
    \move z\n, [x17, \n, mul vl]
    .endr
    add x17, x16, FILE_MASKS
    .irp n, LOW
    \move p\n, [x17, \n, mul vl]
    .endr
2:
.endm

.macro general move
    .irp n, LOW, MIDDLE
    \move x\n, [x16, FILE_GENERAL + 8 * \n]
    .endr
.endm

.macro callee_saved move
    .irp n, MIDDLE, 30
    \move x\n, [sp, 8 * (\n - 17)]
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    \move d\n, [sp, 8 * (\n + 6)]
    .endr
.endm

    .text
    .globl registers_call
    .type registers_call, %function
registers_call:
    sub sp, sp, FRAME
    callee_saved str
    mov x16, x1
    ldr x2, [x16, FILE_STACK_ARGUMENT]
    str x2, [sp]
    ldr x2, [x16, FILE_FLOAT_STATUS]
    and x2, x2, FLOAT_EXCEPTION_FLAGS
    msr fpsr, x2
    ldr x2, [x16, FILE_FLAGS]
    and x2, x2, CONDITION_FLAGS
    msr nzcv, x2
    vectors ldr
    mov x17, x0
    general ldr
    blr x17
    callee_saved ldr
    add sp, sp, FRAME
    ret
    .size registers_call, . - registers_call

    .globl registers_capture
    .type registers_capture, %function
registers_capture:
    adrp x16, registers_seen
    add x16, x16, :lo12:registers_seen
    general str
    mrs x0, nzcv
    str x0, [x16, FILE_FLAGS]
    mrs x0, fpsr
    str x0, [x16, FILE_FLOAT_STATUS]
    mov x0, sp
    str x0, [x16, FILE_STACK_POINTER]
    ldr x0, [sp]
    str x0, [x16, FILE_STACK_ARGUMENT]
    vectors str
    ret
    .size registers_capture, . - registers_capture

    .section .note.GNU-stack, "", %progbits
