/* The function of TLS descriptors; see arch/descriptor.h. It takes the descriptor in rax and
 * returns there the variable's distance from the thread pointer. It may change only the flags. */
#include "arch/descriptor.h"

#include <cet.h>

#define SAVED_XMM0 0
#define SAVED_RCX 16
#define SAVED_RDX 24
#define LINE_SERIAL 32
#define LINE_BASE 40
#define FRAME_SIZE 56

    .text
    .p2align 4
    .globl arch_thread_descriptor
    .hidden arch_thread_descriptor
    .type arch_thread_descriptor, @function
arch_thread_descriptor:
    .cfi_startproc
    _CET_ENDBR
    sub $FRAME_SIZE, %rsp
    .cfi_adjust_cfa_offset FRAME_SIZE
    movups %xmm0, SAVED_XMM0(%rsp)
    mov %rcx, SAVED_RCX(%rsp)
    mov %rdx, SAVED_RDX(%rsp)
    mov DESCRIPTOR_BLOCK(%rax), %rcx
.Lprobe:
    mov thread_cache@gottpoff(%rip), %rdx
    add BLOCK_LINE(%rcx), %rdx
    movups %fs:(%rdx), %xmm0
    movups %xmm0, LINE_SERIAL(%rsp)
    mov BLOCK_SERIAL(%rcx), %rdx
    cmp LINE_SERIAL(%rsp), %rdx
    jne .Lmiss
    mov DESCRIPTOR_OFFSET(%rax), %rax
    add LINE_BASE(%rsp), %rax
.Lreturn:
    sub %fs:0, %rax
    movups SAVED_XMM0(%rsp), %xmm0
    mov SAVED_RCX(%rsp), %rcx
    mov SAVED_RDX(%rsp), %rdx
    .cfi_remember_state
    add $FRAME_SIZE, %rsp
    .cfi_adjust_cfa_offset -FRAME_SIZE
    ret
    .cfi_restore_state
.Lmiss:
    call *BLOCK_REFILL(%rcx)
    test %rax, %rax
    jnz .Lprobe
    jmp .Lreturn
    .cfi_endproc
    .size arch_thread_descriptor, . - arch_thread_descriptor

    .globl arch_return
    .hidden arch_return
    .type arch_return, @function
arch_return:
    .cfi_startproc
    _CET_ENDBR
    ret
    .cfi_endproc
    .size arch_return, . - arch_return

    .section .note.GNU-stack, "", @progbits
