/* Every kind of call, bound lazily by Roost: see calls.c. */
#ifndef OBJECTS_CALLS_H
#define OBJECTS_CALLS_H

#include "objects.h"

extern roost_dispatcher *dispatcher;

void calls_start(roost_backend backend);
const roost_signature *signature_of(size_t arity);
void prepare_type(struct type *type);
roost_entry *entry_for(roost_method id, size_t arity);

/* Each of these ends with a call, whose safepoint is for the compiler to declare. */
void emit_direct_call(const roost_entry *entry);
void emit_dispatched_call(const struct selector *selector, bool is_hot);
void emit_function_call(void);
void emit_class_check(const struct type *type);
void emit_context_fetch(const struct node *name, bool from_type);

/* The stubs that those call. */
uintptr_t generic_stub(const struct selector *selector);
uintptr_t class_stub(void);
uintptr_t context_stub(const struct node *name, bool from_type);

/* What a Function's FUNCTION_INVOKE holds. */
uintptr_t static_delegate(const roost_entry *entry, size_t arity);
uintptr_t closure_delegate(const struct method *closure);
uintptr_t dispatched_delegate(const struct selector *selector, const struct type *argument,
                              bool is_bound);
uintptr_t multicast_delegate(size_t arity);

typedef int comparison(void *user, const void *left, const void *right);
void sort_with(void *items, size_t count, size_t size, comparison *compare, void *user);

const char *name_behind(uintptr_t address);

#endif
