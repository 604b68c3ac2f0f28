/* Parts that need instructions of x86-64. */
#include "../function.inc"

#ifdef PART_SCRATCH_REGISTERS
/* Numbers the scratch registers, runs `middle`, and gives zero if they are as they were. */
.macro around name, middle:vararg
begin \name
    .set value, 1
    .irp name2, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    mov $value, %\name2
    .set value, value + 1
    .endr
    movq %rcx, %xmm0
    movq %rdx, %xmm15
    \middle
    xor %eax, %eax
    .set value, 1
    .irp name2, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    sub $value, %\name2
    or %\name2, %rax
    .set value, value + 1
    .endr
    movq %xmm0, %rcx
    movq %xmm15, %rdx
    lea -3(%rcx, %rdx), %rcx
    or %rcx, %rax
    ret
end \name
.endm

.macro use_descriptor
    lea variable@tlsdesc(%rip), %rax
    call *variable@tlscall(%rax)
    incq %fs:(%rax)
.endm

around across_call, call leaf
around across_descriptor, use_descriptor

    .section .text.leaf, "ax", @progbits
function leaf, local, ret

    .section .tbss, "awT", @nobits
    .balign 8
variable: .skip 8
#endif

#ifdef PART_BRANCH_FORMS
begin by_condition
    xor %eax, %eax
    jz first_target
    ud2
end by_condition
function by_table, globl, jmp *second_target@GOTPCREL(%rip)

    .section .text.first, "ax", @progbits
function first_target, globl, give 31
    .section .text.second, "ax", @progbits
function second_target, globl, give 32
#endif
