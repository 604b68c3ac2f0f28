/* Links the programs of the stack cases. */
#include "work/program.h"

#include "harness/check.h"

linked_program program_link(const char *path, roost_elf_host host)
{
    linked_program program = {0};
    check_status(roost_runtime_create(NULL, &program.runtime));
    check_status(roost_stack_create(program.runtime, NULL, &program.stack));
    check_status(roost_elf_create(roost_runtime_root(program.runtime),
                                  ROOST_OPTIONS(roost_elf_options, .host = host, .eager = true),
                                  &program.linker));
    program_add(&program, path);
    return program;
}

void program_add(const linked_program *program, const char *path)
{
    check_status(roost_elf_add_file(program->linker, path, 0));
    check_status(roost_elf_link(program->linker));
}

void program_destroy(linked_program *program)
{
    roost_elf_destroy(program->linker);
    roost_runtime_destroy(program->runtime);
}

uintptr_t program_find(const linked_program *program, const char *name)
{
    uintptr_t address = 0;
    check_status(roost_elf_find(program->linker, name, &address));
    return address;
}
