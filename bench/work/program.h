/* An object from LLVM, linked eagerly into a runtime of its own with default options. */
#ifndef BENCH_WORK_PROGRAM_H
#define BENCH_WORK_PROGRAM_H

#include <roost/elf.h>
#include <roost/roost.h>

typedef struct linked_program {
    roost_runtime *runtime;
    roost_elf_linker *linker;
    roost_stack *stack; /* of the thread that linked it */
} linked_program;

/* `host` may be NULL if the object needs no symbol. */
linked_program program_link(const char *path, roost_elf_host host);
void program_add(const linked_program *program, const char *path);
void program_destroy(linked_program *program);

uintptr_t program_find(const linked_program *program, const char *name);

#endif
