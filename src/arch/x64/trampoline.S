/* The path from an unbound entry to its resolver and on to the callee.
 *
 * The entry's stub leaves the lazy_cell in r11 and the caller's r11 just below the stack pointer.
 * The trampoline leaves by a jump, not a return, so a shadow stack stays balanced. */
#include "assembly.inc"

#define CELL_RESOLVE 24
#define XSAVE_HEADER 512

.macro select_components
    mov vector_state_mask(%rip), %eax
    xor %edx, %edx
.endm

.macro trampoline name, save, restore
function \name
    lea -8(%rsp), %rsp
    .cfi_adjust_cfa_offset 8
    pushfq
    .cfi_adjust_cfa_offset 8
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    .irp reg, rax, rcx, rdx, rsi, rdi, r8, r9, r10
    push %\reg
    .endr

    sub vector_state_size(%rip), %rsp
    and $-64, %rsp
    xor %eax, %eax /* xrstor faults unless the rest of the header is zero */
    .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
    mov %rax, XSAVE_HEADER + \offset(%rsp)
    .endr
    select_components
    \save (%rsp)

    mov %r11, %rdi
    call *CELL_RESOLVE(%r11)
    mov %rax, %r11

    select_components
    \restore (%rsp)
    lea -64(%rbp), %rsp
    .irp reg, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\reg
    .endr
    pop %rbp
    .cfi_def_cfa %rsp, 24
    .cfi_restore %rbp
    popfq
    .cfi_adjust_cfa_offset -8
    mov %r11, -8(%rsp)
    pop %r11
    .cfi_adjust_cfa_offset -8
    jmp *-16(%rsp)
end \name
.endm

trampoline trampoline_fxsave, fxsave64, fxrstor64
trampoline trampoline_xsave, xsave64, xrstor64
trampoline trampoline_xsavec, xsavec64, xrstor64

function arch_return_zero
    xor %eax, %eax
    xor %edx, %edx
    xorps %xmm0, %xmm0
    xorps %xmm1, %xmm1
    ret
end arch_return_zero
