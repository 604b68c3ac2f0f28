/* The two ends of a call through a stub. Both record what they find. */
#ifndef ROOST_TESTS_CALL_CALLERS_H
#define ROOST_TESTS_CALL_CALLERS_H

#include "call/client.h"
#include "stack/procedure.h"

#define MOST_WORDS 14

/* For functions that call generated code by a C type: newer versions of UBSan look for a type
 * signature in front of the callee. */
#define CALLS_GENERATED_CODE __attribute__((no_sanitize("undefined")))

/* A compiled function that makes one call from a safepoint. It reads the first group of fields each
 * time that it runs. */
typedef struct caller {
    uint64_t arguments[MOST_WORDS]; /* all are passed, by the C convention */
    uint64_t chain;                 /* in the static chain */
    uint64_t pinned;                /* in the first preserved register; written back afterwards */
    uint64_t held;                  /* a root of its frame; written back afterwards */

    bool catches; /* set it before compiling */
    uint64_t caught;

    uint64_t results[2];
    uintptr_t sp_before;
    uintptr_t sp_after;
    uintptr_t return_address;
    roost_handle code;
} caller;

/* The second makes its call with roost_builder_call. */
void compile_caller(caller *self, uintptr_t target);
void compile_site_caller(caller *self, const roost_entry *entry);

/* Runs it through roost_call on the client's stack, and gives the first result; or the exception,
 * which must come out. */
uint64_t run_caller(const caller *self);
uint64_t exception_from(const caller *self);

/* Compiles it, and runs it. */
uint64_t call_from(caller *self, uintptr_t target);

/* A caller whose arguments are distinct, and neither zero nor objects. */
caller random_caller(void);

/* How many bytes of the stack so many integers take. */
uint32_t stack_size_of(size_t words);

/* A C function that keeps its first MOST_WORDS arguments, and returns how often it has run since it
 * was asked for. */
uintptr_t recording_callee(void);
extern uint64_t recorded[MOST_WORDS];
extern size_t recorded_calls;

/* Compiled functions that return a register, return a number and take `popped` bytes off the stack,
 * and throw their first argument. */
uintptr_t install_reader_of(uint16_t reg);
uintptr_t install_popper(uint32_t value, int32_t popped);
uintptr_t install_thrower(void);

/* The same, but it first adds to the caller's pinned register, and does not restore that. */
uintptr_t install_allocating_thrower(int32_t added);

/* Commits the fixture's builder to the root domain, resets it, and gives the address. */
uintptr_t finish_function(void);

roost_handle install_in(roost_domain *domain, uint32_t value);
void free_code(roost_handle handle);

roost_code_kind kind_at(uintptr_t pc);

#endif
