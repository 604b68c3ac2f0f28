/* The instructions that the portable parts are written in, for x86-64. */

/* Two registers that a callee saves, by their DWARF numbers, and the stack pointer. */
#define SAVED_A 3
#define SAVED_B 12
#define STACK_POINTER 7

.macro give value
    mov $\value, %eax
    ret
.endm

.macro jump target
    jmp \target
.endm

.macro give_address name
    mov \name@GOTPCREL(%rip), %rax
    ret
.endm

.macro give_near_address name
    lea \name(%rip), %rax
    ret
.endm

.macro give_near_value name
    mov \name(%rip), %rax
    ret
.endm

.macro store_near name
    mov %rdi, \name(%rip)
    ret
.endm

/* Four bytes that do nothing. */
.macro idle
    nopl 1(%rax)
.endm

/* A call, of as many bytes as CALL_SIZE, for code that is only looked at. */
#define CALL_SIZE 5
.macro call_self
    call .
.endm
