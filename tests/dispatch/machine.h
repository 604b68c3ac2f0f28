/* Indirect and keyed calls, as a caller of Roost's stubs makes them. */
#ifndef ROOST_TESTS_DISPATCH_MACHINE_H
#define ROOST_TESTS_DISPATCH_MACHINE_H

#include "call/contract.h"

#include <roost/builder.h>

/* These go to the address in the contract's scratch register. */
void emit_call_scratch(roost_builder *builder);
void emit_jump_scratch(roost_builder *builder);

/* Calls a method as the C compiler does, with `key` in the static chain. */
__attribute__((no_sanitize("undefined"))) static inline uint64_t
call_keyed(uintptr_t address, uintptr_t receiver, uint64_t key)
{
    return __builtin_call_with_static_chain(((uint64_t(*)(uintptr_t))address)(receiver),
                                            (void *)key);
}

#endif
