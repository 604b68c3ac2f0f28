/* The DWARF numbers of the registers that the machine contract names: see docs/machine.md. */
#ifndef ROOST_MACHINE_H
#define ROOST_MACHINE_H

#include <roost/types.h>

#if defined(__x86_64__)
#define ROOST_RESULT 0        /* rax */
#define ROOST_SECOND_RESULT 1 /* rdx */
#define ROOST_FRAME_POINTER 6
#define ROOST_STACK_POINTER 7
#define ROOST_STATIC_CHAIN 10 /* the default for keys and contexts */
#define ROOST_SCRATCH 11      /* stubs change it */
#define ROOST_RETURN_ADDRESS 16
#elif defined(__aarch64__)
#define ROOST_RESULT 0
#define ROOST_SECOND_RESULT 1
#define ROOST_FRAME_POINTER 29
#define ROOST_STACK_POINTER 31
#define ROOST_STATIC_CHAIN 18
#define ROOST_SCRATCH 16 /* and x17 */
#define ROOST_RETURN_ADDRESS 30
#endif

#endif
