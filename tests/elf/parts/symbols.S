/* Definitions and references of every strength, for the rules of symbol resolution. */
#include "function.inc"

#ifdef PART_ASK
function ask, globl, jump answer
#endif

#ifdef PART_ASK_WEAKLY
    .weak answer
function where_is_answer, globl, give_address answer
#endif

#ifdef PART_ASK_HIDDEN
    .hidden answer
function ask_hidden, globl, jump answer
#endif

#ifdef PART_ANSWER_ONE
function answer, globl, give 1
#endif

#ifdef PART_ANSWER_TWO
function answer, globl, give 2
#endif

#ifdef PART_ANSWER_WEAK
function answer, weak, give 3
#endif

#ifdef PART_ANSWER_WEAK_TOO
function answer, weak, give 4
#endif

#ifdef PART_ANSWER_INTERNAL
    .internal answer
function answer, globl, give 5
#endif

#ifdef PART_ANSWER_VERSIONED
function newest_answer, globl, give 6
    .symver newest_answer, answer@@SECOND
#endif

#ifdef PART_GROUP_ONE
    .section .text.answer, "axG", %progbits, answer, comdat
function answer, globl, give 7
#endif

#ifdef PART_GROUP_TWO
function ask_group, globl, jump answer
    .section .text.answer, "axG", %progbits, answer, comdat
function answer, globl, jump never_defined
#endif

#ifdef PART_GROUP_INTRUDER
function intrude, globl, jump inside
    .section .text.answer, "axG", %progbits, answer, comdat
function answer, globl, give 8
function inside, local, give 9
#endif

#ifdef PART_LINK_ONCE
    .section .gnu.linkonce.t.answer, "ax", %progbits
function answer, globl, give 10
#endif

#ifdef PART_COMMON_SMALL
    .comm shared, 8, 8
    .comm neighbour, 8, 8
#endif

#ifdef PART_COMMON_LARGE
    .comm shared, 4096, 1024
#endif

#ifdef PART_SHARED_STRONG
    .data
    .globl shared
shared: .quad 11
#endif

#ifdef PART_SHARED_WEAK
    .data
    .weak shared
shared: .quad 12
#endif

#ifdef PART_SHARED_UNIQUE
    .data
    .globl shared
    .type shared, %gnu_unique_object
shared: .quad 13
#endif

#ifdef PART_ABSOLUTE
    .globl fixed_number
    .set fixed_number, 0x1234
    .globl unused_and_undefined
#endif

#ifdef PART_SET_BOUNDS
    .data
    .globl bounds
bounds: .quad __start_set, __stop_set, __start_vacant, __stop_vacant
    .section set, "a"
    .quad 1
    .section vacant, "a"
#endif

#ifdef PART_SET_MEMBER
    .section .rodata
    .quad 0
    .section set, "aw"
    .quad answer
#endif

#ifdef PART_CHAIN_START
function chain, globl, jump chain_middle
#endif

#ifdef PART_CHAIN_MIDDLE_WITH_A_LONG_NAME
function chain_middle, globl, jump chain_end
#endif

#ifdef PART_CHAIN_END
function chain_end, globl, jump answer
#endif

#ifdef PART_UNWANTED
function unwanted, globl, jump never_defined
#endif

#ifdef PART_NEAR_HOST
function where_is_first, globl, give_near_address first_variable
#endif

#ifdef PART_NEAR_OTHER_HOST
function where_is_second, globl, give_near_address second_variable
#endif

#ifdef PART_FAR_HOST
function find_second, globl, give_address second_variable
#endif

#ifdef PART_LOW_POINTER
    .data
    .globl low_pointer
low_pointer: .long low_pointer
#endif

#ifdef PART_LOW_HOST_POINTER
    .data
    .long first_variable
#endif

#ifdef PART_SHORT_DISTANCES
    .data
    .globl distances
distances: .short beyond - .
    .section .data.beyond, "aw"
    .globl beyond
beyond: .byte 0
#endif

#ifdef PART_OVERFLOWING_DISTANCE
    .data
    .short too_far - .
    .bss
    .skip 0x10000
    .globl too_far
too_far: .skip 1
#endif
