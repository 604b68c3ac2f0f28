/* The parts of glibc's binary interface that its headers do not declare. `handle` says which
 * shared object a handler belongs to; libc_finalize runs or drops all those of one handle. */
#ifndef ELF_RUN_LIBC_H
#define ELF_RUN_LIBC_H

typedef void (*exit_handler)(void *argument);
typedef void (*plain_handler)(void);

int libc_register_exit(exit_handler handler, void *argument, void *handle) __asm__("__cxa_atexit");
int libc_register_quick_exit(plain_handler handler, void *handle) __asm__("__cxa_at_quick_exit");
int libc_register_fork(plain_handler prepare, plain_handler parent, plain_handler child,
                       void *handle) __asm__("__register_atfork");
int libc_register_thread_exit(exit_handler handler, void *argument,
                              void *handle) __asm__("__cxa_thread_atexit_impl");
void libc_finalize(void *handle) __asm__("__cxa_finalize");
void libc_stack_check_failed(void) __asm__("__stack_chk_fail");

#endif
