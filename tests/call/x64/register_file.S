/* register_file.h for x86-64. */
#include "call/register_file.h"

#define STATUS_FLAGS 0x8d5
#define FLOAT_EXCEPTION_FLAGS 0x3f
#define FLOAT_DEFAULT_CONTROL 0x1f80
#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

/* These two move one register from or to the file at rsi. */
.macro load instruction, reg, offset
    \instruction \offset(%rsi), %\reg
.endm

.macro store instruction, reg, offset
    \instruction %\reg, \offset(%rsi)
.endm

.macro vectors move
    cmpb $0, has_avx512(%rip)
    jne 2f
    cmpb $0, has_avx(%rip)
    jne 1f
    .irp n, LOW
    \move movups, xmm\n, FILE_VECTORS+16*\n
    .endr
    jmp 3f
1:  .irp n, LOW
    \move vmovups, ymm\n, FILE_VECTORS+32*\n
    .endr
    jmp 3f
2:  .irp n, LOW, HIGH
    \move vmovups, zmm\n, FILE_VECTORS+64*\n
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move kmovq, k\n, FILE_MASKS+8*\n
    .endr
3:
.endm

/* All but rsi, whose place is the first. */
.macro general move
    .set place, FILE_GENERAL
    .irp reg, rax, rbx, rcx, rdx, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
    .set place, place + 8
    \move mov, \reg, place
    .endr
.endm

    .text
    .globl registers_call
    .type registers_call, @function
registers_call:
    .irp reg, rbx, rbp, r12, r13, r14, r15
    push %\reg
    .endr
    mov FILE_FLOAT_STATUS(%rsi), %eax
    and $FLOAT_EXCEPTION_FLAGS, %eax
    or $FLOAT_DEFAULT_CONTROL, %eax
    push %rax
    ldmxcsr (%rsp)
    push %rdi
    push FILE_STACK_ARGUMENT(%rsi)
    vectors load
    mov FILE_FLAGS(%rsi), %rax
    and $STATUS_FLAGS, %eax
    push %rax
    popfq
    general load
    mov FILE_GENERAL(%rsi), %rsi
    call *8(%rsp)
    add $24, %rsp
    .irp reg, r15, r14, r13, r12, rbp, rbx
    pop %\reg
    .endr
    ret
    .size registers_call, . - registers_call

    .globl registers_capture
    .type registers_capture, @function
registers_capture:
    pushfq
    push %rsi
    lea registers_seen(%rip), %rsi
    pop FILE_GENERAL(%rsi)
    pop FILE_FLAGS(%rsi)
    general store
    stmxcsr FILE_FLOAT_STATUS(%rsi)
    mov %rsp, FILE_STACK_POINTER(%rsi)
    mov 8(%rsp), %rax
    mov %rax, FILE_STACK_ARGUMENT(%rsi)
    vectors store
    ret
    .size registers_capture, . - registers_capture

    .section .note.GNU-stack, "", @progbits
