/* The steps that most tests of invalidation and reclamation take. */
#ifndef ROOST_TESTS_LIFE_LIFE_H
#define ROOST_TESTS_LIFE_LIFE_H

#include "stack/procedure.h"

#include <stdio.h>

/* As `ensure`, for a call that must give ROOST_OK. It prints the error message first. */
#define ensure_ok(call)                                                                            \
    ((call) == ROOST_OK || (fprintf(stderr, "%s\n", roost_error_message()), 0)                     \
         ? (void)0                                                                                 \
         : abort_with(__FILE__ ":" TEXT_OF_VALUE(__LINE__) ": " #call "\n"))

static inline roost_assumption *new_assumption(roost_domain *domain)
{
    roost_assumption *assumption = NULL;
    ensure_ok(roost_assumption_create(domain, &assumption));
    return assumption;
}

/* The code must not be gone. */
static inline roost_life_state life_of(roost_runtime *runtime, roost_handle handle)
{
    roost_reader reader;
    roost_read_begin(runtime, &reader);
    const roost_code *code = roost_lookup_handle(&reader, handle);
    ensure(code);
    const roost_life_state state = roost_code_life(code);
    roost_read_end(&reader);
    return state;
}

/* Reclaims, and says whether the code is still there. */
static inline bool survives(roost_runtime *runtime, roost_handle handle)
{
    ensure_ok(roost_reclaim(runtime));
    return !is_gone(runtime, handle);
}

/* Resets the builder, and gives it a function of `method` that returns `value`. */
static inline roost_builder *draft_method(fixture *test, roost_method method, uint32_t value)
{
    roost_builder_reset(test->builder);
    roost_builder_begin_function(test->builder, ROOST_OPTIONS(roost_code_info, .method = method));
    emit_return_number(test->builder, value);
    return test->builder;
}

static inline roost_builder *draft(fixture *test, uint32_t value)
{
    return draft_method(test, (roost_method){0}, value);
}

/* Commits the fixture's builder, and resets it. */
static inline roost_handle commit_to(fixture *test, roost_domain *domain)
{
    roost_handle handle;
    assert_ok(roost_builder_commit(test->builder, domain, &handle));
    roost_builder_reset(test->builder);
    return handle;
}

static inline roost_handle install_assuming(fixture *test, roost_assumption *fact, uint32_t value)
{
    roost_builder_assume(draft(test, value), fact, roost_assumption_version(fact));
    return commit_to(test, test->root);
}

/* Resets the builder, and gives it a function that passes its arguments to `target`, or through a
 * site to `entry`, and returns one more than that does. */
static inline roost_builder *draft_relay(fixture *test, uintptr_t target, const roost_entry *entry,
                                         uint32_t flags)
{
    roost_builder *builder = test->builder;
    roost_builder_reset(builder);
    const procedure code = begin_procedure(builder, "relay", SHAPE_STANDARD, 0);
    if (entry) {
        roost_builder_call(builder, entry, flags);
    } else {
        emit_plain_call(builder, roost_to_address(target));
    }
    roost_builder_safepoint(builder, roost_builder_here(builder), NULL, 0);
    emit_add(builder, 1);
    emit_epilogue(&code);
    return builder;
}

static inline roost_handle install_relay(fixture *test, roost_domain *domain, uintptr_t target)
{
    draft_relay(test, target, NULL, 0);
    return commit_to(test, domain);
}

static inline roost_handle install_site(fixture *test, roost_domain *domain,
                                        const roost_entry *entry, uint32_t flags)
{
    draft_relay(test, 0, entry, flags);
    return commit_to(test, domain);
}

/* Declares an inlined copy of the method's present version in the builder's first function. */
static inline roost_inlining inline_method(fixture *test, roost_method method, roost_inlining into)
{
    return roost_builder_inline(
        test->builder, 0,
        ROOST_OPTIONS(roost_inline_info, .method = method, .call = {.inlining = into},
                      .version = roost_method_version(test->runtime, method)));
}

#endif
