/* The instructions that the portable parts are written in, for AArch64. */

/* Two registers that a callee saves, by their DWARF numbers, and the stack pointer. */
#define SAVED_A 19
#define SAVED_B 20
#define STACK_POINTER 31

.macro give value
    mov x0, #\value
    ret
.endm

.macro jump target
    b \target
.endm

.macro give_address name
    adrp x0, :got:\name
    ldr x0, [x0, #:got_lo12:\name]
    ret
.endm

.macro give_near_address name
    adrp x0, \name
    add x0, x0, #:lo12:\name
    ret
.endm

.macro give_near_value name
    adrp x0, \name
    ldr x0, [x0, #:lo12:\name]
    ret
.endm

.macro store_near name
    adrp x1, \name
    str x0, [x1, #:lo12:\name]
    ret
.endm

/* Four bytes that do nothing. */
.macro idle
    nop
.endm

/* A call, of as many bytes as CALL_SIZE, for code that is only looked at. */
#define CALL_SIZE 4
.macro call_self
    bl .
.endm
