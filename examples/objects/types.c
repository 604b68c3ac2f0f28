/* Makes types from definitions, when a program first needs them. */
#include "calls.h"

#include <string.h>

struct type *all_types, *int_type, *string_type, *array_type, *function_type;

static bool is_parameter(const struct node *name, const char *parameter)
{
    return parameter != NULL && name->argument == NULL && strcmp(name->word, parameter) == 0;
}

bool type_mentions(const struct node *name, const char *parameter)
{
    return name->argument != NULL ? type_mentions(name->argument, parameter)
                                  : is_parameter(name, parameter);
}

/* Gives a type its identity and no more, so that a class can extend List<itself>. */
static struct type *intern(const struct node *name, const struct binding *binding)
{
    for (const struct binding *known = binding; known != NULL; known = known->outer) {
        if (is_parameter(name, known->parameter)) {
            return known->argument;
        }
    }
    const struct definition *definition = definition_find(name);
    struct type *argument = name->argument != NULL ? intern(name->argument, binding) : NULL;
    for (struct type *type = all_types; type != NULL; type = type->next) {
        if (type->definition == definition && type->binding.argument == argument) {
            return type;
        }
    }
    struct type *type = permanent(sizeof(*type) + definition->static_count * sizeof(union word));
    type->self = type;
    type->definition = definition;
    type->name = argument != NULL ? permanent_text("%s<%s>", definition->name, argument->name)
                                  : definition->name;
    type->binding = (struct binding){definition->parameter, argument, NULL};
    type->next = all_types;
    all_types = type;
    return type;
}

/* The type that a name stands for, ready for use. */
struct type *type_resolve(const struct node *name, const struct binding *binding)
{
    struct type *type = intern(name, binding);
    const struct definition *definition = type->definition;
    if (type->ancestors[0] == NULL) {
        if (definition->parent != NULL) {
            const struct type *parent = type_resolve(definition->extends, &type->binding);
            memcpy(type->ancestors, parent->ancestors, sizeof(type->ancestors));
        }
        type->ancestors[definition->depth] = type;
        prepare_type(type);
    }
    return type;
}

bool type_implements(const struct type *type, const char *interface)
{
    for (const struct definition *owner = type->definition; owner != NULL; owner = owner->parent) {
        for (const struct node *name = owner->implements; name != NULL; name = name->next) {
            if (strcmp(name->word, interface) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool type_admits(const struct type *type, const struct object *value)
{
    return value != NULL && (value->type->ancestors[type->definition->depth] == type ||
                             type_implements(value->type, type->name));
}

/* Whether its objects are boxes around plain bytes. */
bool type_is_raw(const struct type *type)
{
    return type == int_type || type == string_type;
}
