/* Most shims are the C library's own functions, with the linker put in place of the handle. */
#include "run/shims.h"

#include "linker.h"
#include "run/libc.h"

static int register_plain_exit(plain_handler handler, roost_elf_linker *linker)
{
    /* The handler ignores the argument that it will be given. */
    return libc_register_exit((exit_handler)handler, NULL, linker);
}

static const shim shims[] = {
    {"atexit", (plain_handler)register_plain_exit, 1},
    {"at_quick_exit", (plain_handler)libc_register_quick_exit, 1},
    {"pthread_atfork", (plain_handler)libc_register_fork, 3},
    {"__pthread_atfork", (plain_handler)libc_register_fork, 3},
    {"__register_atfork", (plain_handler)libc_register_fork, 3},
    {"__cxa_atexit", (plain_handler)libc_register_exit, 2},
    {"__cxa_at_quick_exit", (plain_handler)libc_register_quick_exit, 1},
    {"__cxa_thread_atexit", (plain_handler)thread_storage_add_destructor, 2},
    {"__cxa_thread_atexit_impl", (plain_handler)thread_storage_add_destructor, 2},
    {"__stack_chk_fail_local", libc_stack_check_failed, THUNK_NO_ARGUMENT},
    {"__tls_get_addr", (plain_handler)thread_index_address, THUNK_NO_ARGUMENT},
};

const shim *shim_find(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(shims); index++) {
        if (strcmp(shims[index].name, name) == 0) {
            return &shims[index];
        }
    }
    return NULL;
}
