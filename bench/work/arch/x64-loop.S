/* The pieces of work/loop.h on x86-64, as data. */
.macro piece name
    .globl \name
\name:
.endm

    .section .rodata
piece loop_start
    push %r12
    mov %rdi, %r12
    push %rbp
    xor %ebp, %ebp
    push %rbx
    mov %rsi, %rbx
piece loop_head
    mov %rbx, %rax
    and $7, %eax
    mov (%r12, %rax, 8), %rdi
piece loop_foot
    add %rax, %rbp
    sub $1, %rbx
    jne loop_foot
piece loop_finish
    mov %rbp, %rax
    pop %rbx
    pop %rbp
    pop %r12
    ret
piece loop_end

    .section .note.GNU-stack, "", @progbits
