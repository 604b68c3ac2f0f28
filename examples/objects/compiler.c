/* Compiles expressions, in one pass. Each leaves its value in RESULT. */
#include "compiler.h"

#include "calls.h"
#include "machine.h"

#include <ctype.h>
#include <string.h>

static void compile_expression(const struct node *node);

/* Pushes the values of a node and those after it. Gives the index of the first. */
static size_t push_values(const struct node *first)
{
    size_t base = current.scope.depth;
    for (const struct node *node = first; node != NULL; node = node->next) {
        compile_expression(node);
        push(RESULT, NULL);
    }
    return base;
}

/* Types. */

/* The type that a name stands for, or NULL if that depends on a type parameter. */
static struct type *closed_type(const struct node *name)
{
    const struct method *home = current.method->home;
    bool is_open = type_mentions(name, home->parameter) ||
                   (home->owner != NULL && type_mentions(name, home->owner->parameter));
    return is_open ? NULL : type_resolve(name, NULL);
}

static void compile_type(const struct node *name)
{
    const struct type *type = closed_type(name);
    if (type != NULL) {
        roost_builder_load(builder, RESULT,
                           roost_to_metadata(named((uintptr_t)type, 0, "(type %s)", type->name)));
        return;
    }
    const struct method *home = current.method->home;
    bool of_class = !type_mentions(name, home->parameter);
    if (of_class) {
        emit_load(RESULT, STACK_POINTER, word_offset(0));
        emit_ancestor(RESULT, RESULT, home->owner);
    } else {
        emit_load(RESULT, STACK_POINTER, word_offset(home->arity));
    }
    emit_context_fetch(name, of_class);
    declare_safepoint();
}

static void compile_initialised_type(const struct node *name)
{
    compile_type(name);
    emit_class_check(closed_type(name));
    declare_safepoint();
}

/* Variables. Each of these gives an index, or -1. */

static int find_local(const char *word)
{
    int index = (int)current.scope.depth - 1;
    const char **names = current.scope.names;
    while (index >= 0 && (names[index] == NULL || strcmp(names[index], word) != 0)) {
        index--;
    }
    return index;
}

static int find_field(const char *word)
{
    const struct method *home = current.method->home;
    for (const struct definition *owner = home->selector != NULL ? home->owner : NULL;
         owner != NULL; owner = owner->parent) {
        int index = owner->parent != NULL ? (int)owner->parent->field_count : 0;
        for (const struct node *field = owner->fields; field != NULL;
             field = field->next, index++) {
            if (strcmp(field->word, word) == 0) {
                return index;
            }
        }
    }
    return -1;
}

static int find_static(const struct definition *owner, const char *word)
{
    int index = (int)owner->static_count - 1;
    while (index >= 0 && strcmp(node_at(owner->statics[index]->form, 1)->word, word) != 0) {
        index--;
    }
    return index;
}

struct place {
    uint16_t base;
    size_t offset;
};

/* Finds a local variable, a field of `this`, or Class.static. It may change RESULT. */
static struct place compile_place(const struct node *name)
{
    if (name->member != NULL) {
        int index = find_static(definition_find(name), node_word(name->member));
        if (index < 0) {
            reject(name, "%s has no static %s", name->word, name->member->word);
        }
        compile_initialised_type(name);
        return (struct place){RESULT, offsetof(struct type, statics) + (size_t)index * WORD};
    }
    int local = find_local(node_word(name));
    int field = find_field(name->word);
    if (local >= 0) {
        return (struct place){STACK_POINTER, word_offset((size_t)local)};
    }
    if (field < 0) {
        reject(name, "there is no variable %s", name->word);
    }
    emit_load(RESULT, STACK_POINTER, word_offset(0));
    return (struct place){RESULT, ITEM_OFFSET((size_t)field)};
}

static void compile_set(const struct node *name)
{
    int local = name->member == NULL ? find_local(name->word) : -1;
    if (local >= 0 && ((size_t)local < current.method->captured.depth ||
                       (local == 0 && current.method->home->owner != NULL))) {
        reject(name, "%s cannot be changed here", name->word);
    }
    size_t value = push_values(name->next);
    struct place place = compile_place(name);
    emit_load(SCRATCH, STACK_POINTER, word_offset(value));
    emit_store(SCRATCH, place.base, place.offset);
    emit_load(RESULT, STACK_POINTER, word_offset(value));
    current.scope.depth = value;
}

/* Control. These take the first operand of their form. */

void compile_block(const struct node *first)
{
    size_t depth = current.scope.depth;
    if (first == NULL) {
        emit_constant(RESULT, 0);
    }
    for (const struct node *node = first; node != NULL; node = node->next) {
        if (node_is(node, "let", 2, 2)) {
            compile_expression(node_at(node, 2));
            push(RESULT, node_word(node_at(node, 1)));
        } else {
            compile_expression(node);
        }
    }
    current.scope.depth = depth;
}

static void compile_if(const struct node *test)
{
    roost_label otherwise = roost_builder_new_label(builder);
    roost_label end = roost_builder_new_label(builder);
    compile_expression(test);
    emit_jump_if_null(RESULT, otherwise);
    compile_expression(test->next);
    emit_jump(end);
    roost_builder_bind_label(builder, otherwise);
    compile_block(test->next->next);
    roost_builder_bind_label(builder, end);
}

static void compile_while(const struct node *test)
{
    roost_label start = roost_builder_new_label(builder);
    roost_label end = roost_builder_new_label(builder);
    current.loop_depth++;
    roost_builder_bind_label(builder, start);
    compile_expression(test);
    emit_jump_if_null(RESULT, end);
    compile_block(test->next);
    emit_jump(start);
    roost_builder_bind_label(builder, end);
    current.loop_depth--;
}

static void compile_try(const struct node *body)
{
    if (!node_is(body->next, "catch", 1, SIZE_MAX)) {
        reject(body->next, "expected (catch NAME ...)");
    }
    const struct node *name = node_at(body->next, 1);
    roost_label end = roost_builder_new_label(builder);
    roost_range range = {.start = roost_builder_here(builder)};
    compile_expression(body);
    emit_jump(end);
    roost_position handler = roost_builder_here(builder);
    range.size = handler.offset - range.start.offset;
    roost_builder_clause(builder, ROOST_OPTIONS(roost_clause, .ranges = &range, .range_count = 1,
                                                .handler = handler));
    size_t depth = push(RESULT, node_word(name));
    compile_block(name->next);
    current.scope.depth = depth;
    roost_builder_bind_label(builder, end);
}

/* Calls. */

static size_t count_arguments(const struct node *head)
{
    size_t count = 0;
    for (const struct node *node = head->next; node != NULL; node = node->next) {
        count++;
    }
    if (count > MAX_ARGUMENTS) {
        reject(head, "a call takes at most %d arguments", MAX_ARGUMENTS);
    }
    return count;
}

/* The selector of `.method` or `Interface.method`, or NULL for any other head of a call. */
static const struct selector *find_selector(const struct node *head)
{
    const struct node *name = head->member;
    size_t arity = count_arguments(head);
    if (name != NULL && head->word[0] == '\0') {
        if (arity == 0) {
            reject(head, "%s needs a receiver", name->word);
        }
        return selector_intern(name, arity, "");
    }
    if (name == NULL || !isupper((unsigned char)head->word[0]) ||
        !definition_find(head)->is_interface) {
        return NULL;
    }
    const struct definition *interface = definition_find(head);
    for (const struct node *form = node_at(interface->form, 2); form != NULL; form = form->next) {
        if (strcmp(form->first->word, node_word(name)) == 0 &&
            1 + node_at(form, 1)->count == arity) {
            return selector_intern(name, arity, interface->name);
        }
    }
    reject(head, "%s has no method %s with these arguments", head->word, name->word);
}

/* The entry of `function` or `module.function`, or NULL if the head of a call is a value. */
static const roost_entry *find_function(const struct node *head)
{
    size_t arity = count_arguments(head);
    if (head->member != NULL) {
        return isupper((unsigned char)head->word[0])
                   ? NULL
                   : entry_for(method_id(head->word, node_word(head->member), arity), arity);
    }
    if (head->word[0] == '\0' || find_local(head->word) >= 0 || find_field(head->word) >= 0) {
        return NULL;
    }
    roost_method id = method_id(head->module->name, node_word(head), arity);
    if (method_find(id) == NULL) {
        reject(head, "there is no function %s/%zu", head->word, arity);
    }
    return entry_for(id, arity);
}

static void compile_call(const struct node *head)
{
    const struct selector *selector = find_selector(head);
    const roost_entry *entry = selector == NULL ? find_function(head) : NULL;
    size_t base = push_values(selector != NULL || entry != NULL ? head->next : head);
    if (selector != NULL) {
        if (selector->is_generic) {
            compile_type(head->member->argument);
            emit_address(KEY, RESULT, 0);
        }
        pop_arguments(base);
        if (inline_call(selector)) {
            return;
        }
        emit_dispatched_call(selector, current.loop_depth > 0);
    } else if (entry != NULL) {
        pop_arguments(base);
        emit_direct_call(entry);
    } else {
        call_primitive(expect_function, base, current.scope.depth);
        pop_arguments(base);
        emit_function_call();
    }
    declare_safepoint();
}

/* Functions as values. */

/* Makes a Function, with the receiver that is in RESULT. */
static void finish_function(uintptr_t invoke, size_t arity)
{
    roost_builder_load(builder, SCRATCH, roost_to_address(invoke));
    size_t base = push(SCRATCH, NULL);
    emit_constant(SCRATCH, arity);
    push(SCRATCH, NULL);
    push(RESULT, NULL);
    call_primitive(make_function, base, base);
}

static void compile_closure(const struct node *parameters)
{
    const char *name = permanent_text("%s#%u", current.method->name, ++current.closure_count);
    struct method *closure = method_declare(METHOD_CLOSURE, name, parameters, parameters);
    closure->home = current.method->home;
    closure->captured = current.scope;
    call_primitive(make_array, 0, current.scope.depth);
    finish_function(closure_delegate(closure), parameters->count);
}

/* The operands are those of a call, with _ for each argument to come. Only a receiver is given. */
static void compile_delegate(const struct node *head)
{
    const struct selector *selector = find_selector(head);
    bool is_bound = selector != NULL && strcmp(head->next->word, "_") != 0;
    size_t arity = count_arguments(head) - is_bound;
    for (const struct node *node = (is_bound ? head->next : head)->next; node != NULL;
         node = node->next) {
        if (strcmp(node->word, "_") != 0) {
            reject(node, "expected _");
        }
    }
    const roost_entry *entry = selector == NULL ? find_function(head) : NULL;
    bool is_generic = selector != NULL && selector->is_generic;
    const struct type *argument = is_generic ? closed_type(head->member->argument) : NULL;
    if ((selector == NULL && entry == NULL) || (is_generic && argument == NULL)) {
        reject(head, "a delegate needs a function or a method, and no type parameter");
    }
    if (is_bound) {
        compile_expression(head->next);
    } else {
        emit_constant(RESULT, 0);
    }
    finish_function(entry != NULL ? static_delegate(entry, arity)
                                  : dispatched_delegate(selector, argument, is_bound),
                    arity);
}

/* Expressions. */

/* Calls a primitive with the type that is in RESULT, and the values that follow its name. */
static void call_with_type(primitive_function *function, const struct node *name)
{
    size_t base = push(RESULT, NULL);
    push_values(name->next);
    call_primitive(function, base, base);
}

static void compile_form(const struct node *form)
{
    const struct node *operand = node_at(form, 1);
    const struct primitive *primitive = primitive_find(form);
    if (form->count == 0 || node_is(form, "let", 0, SIZE_MAX)) {
        reject(form, "expected an expression");
    } else if (primitive != NULL) {
        size_t base = push_values(operand);
        call_primitive(primitive->function, base, base);
    } else if (node_is(form, "set", 2, 2)) {
        compile_set(operand);
    } else if (node_is(form, "do", 0, SIZE_MAX)) {
        compile_block(operand);
    } else if (node_is(form, "if", 2, 3)) {
        compile_if(operand);
    } else if (node_is(form, "while", 1, SIZE_MAX)) {
        compile_while(operand);
    } else if (node_is(form, "try", 2, 2)) {
        compile_try(operand);
    } else if (node_is(form, "fn", 1, SIZE_MAX)) {
        compile_closure(operand);
    } else if (node_is(form, "delegate", 1, SIZE_MAX)) {
        compile_delegate(operand);
    } else if (node_is(form, "new", 1, SIZE_MAX)) {
        compile_initialised_type(operand);
        call_with_type(make_object, operand);
    } else if (node_is(form, "is", 2, 2)) {
        compile_type(operand);
        call_with_type(test_type, operand);
    } else {
        compile_call(form->first);
    }
}

static void compile_expression(const struct node *node)
{
    uint32_t outer_line = current.origin.line;
    set_line(node->line);
    if (node->is_list) {
        compile_form(node);
    } else if (node->literal != NULL) {
        roost_builder_load(builder, RESULT, roost_to_object((uintptr_t)node->literal));
    } else if (strcmp(node->word, "null") == 0) {
        emit_constant(RESULT, 0);
    } else {
        struct place place = compile_place(node);
        emit_load(RESULT, place.base, place.offset);
    }
    set_line(outer_line);
}
