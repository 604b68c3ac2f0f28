/* Compiles a method's frame: by itself, inlined into another, or resumed in the middle. Variables
 * and temporaries are a stack of words there, and at each call those in use are its roots.
 *
 * A frame starts with the arguments, of which the receiver is first, and then a generic method's
 * context. A closure's starts with a copy of the frame that made it, so it finds those too. An
 * inlined method has the same words as in a frame of its own, and they follow its caller's. */
#include "calls.h"
#include "compiler.h"
#include "machine.h"

#include <sys/param.h>

roost_builder *builder;
struct source_frame current;

static struct unit {
    bool may_inline;
    size_t inlined_count;
    size_t frame_words;
    struct resumption *resumption; /* of a continuation */
    roost_label resumed;
} unit;

/* Words. */

roost_place word_place(size_t index)
{
    return (roost_place){ROOST_PLACE_SLOT, STACK_POINTER, (int32_t)(index * WORD)};
}

size_t word_offset(size_t index)
{
    return (current.base + index) * WORD;
}

size_t push(uint16_t reg, const char *name)
{
    size_t index = current.scope.depth++;
    unit.frame_words = MAX(unit.frame_words, current.base + current.scope.depth);
    if (unit.frame_words > MAX_LOCALS) {
        reject(current.method->form, "%s has too many variables or operands", current.method->name);
    }
    emit_store(reg, STACK_POINTER, word_offset(index));
    current.scope.names[index] = name;
    return index;
}

/* In their registers they are the callee's, and Roost keeps them alive while it is being found. */
void pop_arguments(size_t base)
{
    for (size_t index = base; index < current.scope.depth; index++) {
        emit_load(ARGUMENT(index - base), STACK_POINTER, word_offset(index));
    }
    current.scope.depth = base;
}

/* Safepoints. */

/* A continuation jumps here as it starts, with the outcome of a call and the words of the frame. It
 * throws an exception again from the place of the call, so that the same clauses are tried. */
static void compile_resumption(void)
{
    roost_label end = roost_builder_new_label(builder);
    emit_jump(end);
    roost_builder_bind_label(builder, unit.resumed);
    for (size_t index = 0; index < current.scope.depth; index++) {
        emit_load(SCRATCH, ARGUMENT(1), index * WORD);
        emit_store(SCRATCH, STACK_POINTER, word_offset(index));
    }
    if (unit.resumption->threw) {
        roost_builder_call_address(builder, (uintptr_t)throw_value, 0);
    }
    emit_address(RESULT, ARGUMENT(0), 0);
    roost_builder_bind_label(builder, end);
}

/* After a call, nothing is live but the frame's words and RESULT. */
void declare_safepoint(void)
{
    roost_root roots[MAX_LOCALS];
    size_t count = current.base + current.scope.depth;
    for (size_t index = 0; index < count; index++) {
        roots[index] = (roost_root){.place = word_place(index)};
    }
    roost_builder_safepoint(builder, roost_builder_here(builder), roots, count);
    current.position++;
    if (unit.may_inline) {
        declare_snapshot(&current);
    } else if (unit.resumption != NULL && unit.resumption->position == current.position) {
        compile_resumption();
    }
}

/* Passes the words from `base` up as a struct arguments, and then keeps `depth` words. */
void call_primitive(primitive_function *function, size_t base, size_t depth)
{
    emit_address(ARGUMENT(0), STACK_POINTER, word_offset(base));
    emit_constant(ARGUMENT(1), current.scope.depth - base);
    roost_builder_call_address(
        builder, named((uintptr_t)function, 0, "(primitive \"%s\")", primitive_name(function)), 0);
    declare_safepoint();
    current.scope.depth = depth;
}

/* Methods. */

void set_line(uint32_t line)
{
    current.origin.line = line;
    roost_builder_origin(builder, roost_builder_here(builder), current.origin);
}

static void push_parameters(const struct method *method)
{
    for (size_t index = 0; index < method->captured.depth; index++) {
        emit_load(SCRATCH, ARGUMENT(0), ITEM_OFFSET(index));
        push(SCRATCH, method->captured.names[index]);
    }
    if (method->owner != NULL) {
        push(ARGUMENT(0), method->kind != METHOD_STATIC ? "this" : NULL);
    }
    size_t index = method->kind != METHOD_FUNCTION;
    for (const struct node *name = method->parameters; name != NULL; name = name->next) {
        push(ARGUMENT(index++), name->word);
    }
    if (method->parameter != NULL) {
        push(KEY, NULL);
    }
}

static void check_stack(void)
{
    roost_label enough = roost_builder_new_label(builder);
    roost_builder_load(builder, SCRATCH, roost_to_address(named(stack_limit, 0, "(stack-limit)")));
    emit_jump_if(STACK_POINTER, ABOVE, SCRATCH, enough);
    call_primitive(overflow_stack, 0, current.scope.depth);
    roost_builder_bind_label(builder, enough);
}

/* Starts with the arguments in their registers. */
static void compile_frame(const struct method *method)
{
    current.method = method;
    current.origin.file = method->form->module->name;
    set_line(method->form->line);
    push_parameters(method);
    if (current.outer == NULL) {
        check_stack();
    }
    current.position = 1; /* with or without that check's safepoint */
    compile_block(method->body);
}

/* Loads an object's type, or its ancestor, at the depth of a class. There may be none. */
void emit_ancestor(uint16_t reg, uint16_t object, const struct definition *class)
{
    emit_load(reg, object, offsetof(struct object, type));
    emit_load(reg, reg, offsetof(struct type, ancestors) + class->depth * WORD);
}

/* Compiles a method in place of a call whose arguments are in their registers, if it can. A
 * receiver that is not of the method's class still gets the call, which can only throw. */
bool inline_call(const struct selector *selector)
{
    const struct method *method = unit.may_inline ? only_implementation(selector) : NULL;
    if (method == NULL || method->kind != METHOD_VIRTUAL || selector->is_generic ||
        current.inline_depth == MAX_INLINE_DEPTH || unit.inlined_count == MAX_INLINED) {
        return false;
    }
    roost_label wrong = roost_builder_new_label(builder);
    roost_label right = roost_builder_new_label(builder);
    emit_jump_if_null(ARGUMENT(0), wrong);
    emit_ancestor(SCRATCH, ARGUMENT(0), method->owner);
    emit_jump_if_null(SCRATCH, wrong);
    emit_load(SCRATCH, SCRATCH, offsetof(struct type, definition));
    uintptr_t owner = named((uintptr_t)method->owner, 0, "(definition %s)", method->owner->name);
    roost_builder_load(builder, KEY, roost_to_metadata(owner));
    emit_jump_if(SCRATCH, EQUAL, KEY, right);
    roost_builder_bind_label(builder, wrong);
    emit_dispatched_call(selector, false);
    declare_safepoint();
    roost_builder_bind_label(builder, right);

    unit.inlined_count++;
    struct source_frame outer = current;
    current = (struct source_frame){.outer = &outer,
                                    .inline_depth = outer.inline_depth + 1,
                                    .base = outer.base + outer.scope.depth,
                                    .origin.inlining = declare_inlined(method, outer.origin)};
    compile_frame(method);
    current = outer;
    return true;
}

static roost_handle compile_unit(const struct method *method, roost_method id)
{
    current = (struct source_frame){0};
    roost_builder_reset(builder);
    roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .name = method->name,
                                                        .method = id, .user = unit.resumption));
    roost_position prologue = emit_prologue();
    if (unit.resumption != NULL) {
        unit.resumed = roost_builder_new_label(builder);
        emit_jump(unit.resumed);
    }
    compile_frame(method);
    emit_epilogue(prologue, (uint32_t)((unit.frame_words + unit.frame_words % 2) * WORD));
    roost_handle code;
    check(roost_builder_commit(builder, roost_runtime_root(runtime), &code));
    return code;
}

/* Installs a method as the code of its module and token, and gives its address. An error may be due
 * to an inlinee, which names a class that is yet to be loaded, say. So it tries again without. */
uintptr_t compile(const struct method *method)
{
    jmp_buf retry;
    if (setjmp(retry) == 0) {
        on_reject = &retry;
        unit = (struct unit){.may_inline = inlining};
    } else {
        on_reject = NULL;
        unit = (struct unit){0};
    }
    uintptr_t address = compile_unit(method, method->id).address;
    on_reject = NULL;
    image_add(method->id);
    return address;
}

/* Installs the rest of a method, as a function of the outcome of its call and of its words. That
 * inlines nothing, so it stays valid; and it has no identity, so no call leads to it. */
roost_handle compile_continuation(const struct method *method, struct resumption *resumption)
{
    unit = (struct unit){.resumption = resumption};
    return compile_unit(method, (roost_method){0});
}
