/* What the compiled program and the virtual machine agree on. Both include this file. */
#ifndef MOVING_GC_VM_H
#define MOVING_GC_VM_H

#include <stddef.h>
#include <stdint.h>

/* The address space tells LLVM which pointers are roots. To the machine they are plain ones. */
#ifdef VM_PROGRAM
typedef struct vm_object __attribute__((address_space(1))) * vm_reference;
#else
typedef struct vm_object *vm_reference;
#endif

struct vm_object {
    vm_reference copy; /* the collector's: where the object has moved to, or null */
    size_t length;
    int64_t number;
    vm_reference fields[];
};

/* One run of the program, on a fibre of its own. */
typedef struct vm_task {
    const volatile uint32_t *poll_word; /* not zero when the task should call vm_poll */
    int64_t number;
    int64_t rounds;
    int64_t depth;  /* of the trees that it builds */
    int64_t total;  /* a result */
    int64_t caught; /* another */
} vm_task;

/* Any object may move during any of these. */
vm_reference vm_allocate(size_t length, int64_t number); /* its fields are null */
void vm_poll(void);
void vm_yield(void); /* lets the thread's other tasks run */
void vm_sleep(uint64_t microseconds);
void vm_throw(vm_reference exception);
vm_reference vm_take_exception(void); /* for a landing pad */

#endif
