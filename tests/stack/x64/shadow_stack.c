/* Throwing with a shadow stack, where the processor and the kernel offer one. A return to an
 * address that is not on top of it faults, so a chain only returns if each catch has unwound it. */
#include "stack/walks.h"
#include "support/process.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENABLE_FEATURE 0x5001 /* ARCH_SHSTK_ENABLE */
#define SHADOW_STACK 1
#define EXIT_UNSUPPORTED 77
#define EXCEPTION 7

static chain program;

static uint64_t throw_exception(chain *self)
{
    return roost_throw(self->stack, EXCEPTION);
}

static uint64_t give_null(chain *self)
{
    (void)self;
    return 0;
}

static uint64_t make_exception(void *user, uint32_t fault_kind)
{
    (void)user;
    return fault_kind;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    ensure(roost_throw_fault(program.stack, info, context, make_exception, NULL));
}

static void throw_through_random_chains(fixture *test)
{
    roost_stack *stack = own_stack(test);
    install_handler(SIGSEGV, on_fault, true);
    for (size_t round = 0; round < 40; round++) {
        const bool faults = round % 2;
        plan_chain(&program, test, stack, MOST_LINKS, THROWING_ROUTES,
                   faults ? give_null : throw_exception);
        last_link(&program)->fault_kind = faults ? EXCEPTION : 0;
        add_clause(&program.links[random_below(&test->random, 4)], ROOST_CLAUSE_CATCH, 0);
        add_clause(&program.links[4 + random_below(&test->random, 8)], ROOST_CLAUSE_FINALLY, 0);
        install_chain(&program);
        ensure(run_chain(&program) == EXCEPTION);
    }
}

/* A new shadow stack is empty, so the function that asks for one must never return. */
static _Noreturn void throw_on_shadow_stack(fixture *test)
{
    long result = SYS_arch_prctl;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"((long)ENABLE_FEATURE), "S"((long)SHADOW_STACK)
                     : "rcx", "r11", "memory");
    if (result != 0) {
        _exit(EXIT_UNSUPPORTED);
    }
    throw_through_random_chains(test);
    leave_child();
}

TEST(catch_unwinds_the_shadow_stack)
{
    const pid_t child = start_child();
    if (child == 0) {
        throw_on_shadow_stack(test);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_UNSUPPORTED) {
        skip_because("this processor or kernel has no shadow stacks");
    }
    assert_int_equal(status, 0);
}
