/* A distance to a function that may be out of reach, as in a relative table of virtual methods.
 * Only clang's assembler takes this on both architectures. */
    .data
    .globl to_answer
to_answer:
    .long answer@PLT - .
