/* The pieces of work/loop.h on AArch64, as data. */
.macro piece name
    .globl \name
\name:
.endm

    .section .rodata
    .p2align 2
piece loop_start
    stp x19, x20, [sp, -32]!
    stp x21, x30, [sp, 16]
    mov x21, x0
    mov x19, x1
    mov x20, 0
piece loop_head
    and x0, x19, 7
    ldr x0, [x21, x0, lsl 3]
piece loop_foot
    add x20, x20, x0
    subs x19, x19, 1
    b.ne .
piece loop_finish
    mov x0, x20
    ldp x21, x30, [sp, 16]
    ldp x19, x20, [sp], 32
    ret
piece loop_end

    .section .note.GNU-stack, "", %progbits
