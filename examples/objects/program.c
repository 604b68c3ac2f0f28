/* Loads modules, and keeps what they declare. Nothing here looks inside a method's body. */
#include "objects.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FNV_BASIS 2166136261U
#define FNV_PRIME 16777619U
#define FNV64_BASIS UINT64_C(14695981039346656037)
#define FNV64_PRIME UINT64_C(1099511628211)
#define ARITY_BITS 3

static const char prelude[] =
    "(interface Comparable (compare (other)))"
    "(class Int (implements Comparable) (native compare (other)))"
    "(class String (implements Comparable) (native compare (other)) (native length ()))"
    "(class Array) (class Function)";

struct module *modules;
const struct definition *definitions;
struct selector selectors[MAX_SELECTORS];
uint32_t selector_count;

static const char *source_directory;
static struct method *methods;

const struct selector *selector_intern(const struct node *name, size_t arity, const char *interface)
{
    struct selector wanted = {name->word, arity, interface, selector_count, name->argument != NULL};
    for (const struct selector *known = selectors; known < &selectors[selector_count]; known++) {
        if (strcmp(known->word, wanted.word) == 0 && known->arity == arity &&
            known->is_generic == wanted.is_generic && strcmp(known->interface, interface) == 0) {
            return known;
        }
    }
    if (selector_count == MAX_SELECTORS) {
        reject(name, "the program has more than %d names of methods", MAX_SELECTORS);
    }
    selectors[selector_count] = wanted;
    return &selectors[selector_count++];
}

/* A token is a hash of the name, and the arity. So it stays the same when the file is edited, and a
 * caller can work it out before the file is loaded. */
roost_method method_id(const char *module, const char *name, size_t arity)
{
    uint32_t hash = FNV_BASIS;
    for (; *name != '\0'; name++) {
        hash = (hash ^ (unsigned char)*name) * FNV_PRIME;
    }
    return (roost_method){module_find(module)->number, hash << ARITY_BITS | (uint32_t)arity};
}

struct method *method_find(roost_method id)
{
    struct method *method = methods;
    while (method != NULL && (method->id.module != id.module || method->id.token != id.token)) {
        method = method->next;
    }
    return method;
}

/* The method that a class has or inherits, or NULL. */
const struct method *method_select(const struct definition *start, const struct selector *selector)
{
    for (const struct definition *owner = start; owner != NULL; owner = owner->parent) {
        for (const struct method *method = methods; method != NULL; method = method->next) {
            const struct selector *own = method->selector;
            if (method->owner == owner && own != NULL && strcmp(own->word, selector->word) == 0 &&
                own->arity == selector->arity && own->is_generic == selector->is_generic) {
                return method;
            }
        }
    }
    return NULL;
}

static void expect_names(const struct node *first)
{
    for (const struct node *name = first; name != NULL; name = name->next) {
        node_word(name);
    }
}

/* The body is what follows the parameters. A static has none, and its body follows its name. A
 * closure is declared each time that the method around it is compiled, and stays the same. */
struct method *method_declare(enum method_kind kind, const char *name, const struct node *form,
                              const struct node *parameters)
{
    size_t arity = (kind != METHOD_FUNCTION) + parameters->count;
    if (!parameters->is_list && kind != METHOD_STATIC) {
        reject(parameters, "expected a list of parameters");
    }
    expect_names(parameters->first);
    if (arity - (kind == METHOD_CLOSURE) > MAX_ARGUMENTS) {
        reject(form, "%s has too many parameters", name);
    }
    roost_method id = method_id(form->module->name, name, arity);
    struct method *method = method_find(id);
    if (method == NULL) {
        method = permanent(sizeof(*method));
        *method = (struct method){.kind = kind, .name = name, .id = id, .form = form};
        method->parameters = parameters->first;
        method->body = parameters->next;
        method->arity = arity;
        method->home = method;
        method->next = methods;
        methods = method;
    } else if (method->form != form) {
        reject(form, "%s clashes with %s on line %u", name, method->name, method->form->line);
    }
    return method;
}

const struct definition *definition_named(const char *name)
{
    const struct definition *definition = definitions;
    while (definition != NULL && strcmp(definition->name, name) != 0) {
        definition = definition->next;
    }
    return definition;
}

const struct definition *definition_find(const struct node *name)
{
    const struct definition *definition = definition_named(name->word);
    if (definition == NULL) {
        reject(name, "there is no class or interface '%s'", name->word);
    }
    if ((definition->parameter != NULL) != (name->argument != NULL)) {
        reject(name, "%s takes %s type argument", name->word, name->argument != NULL ? "no" : "a");
    }
    return definition;
}

/* Checks a name that is being declared, `word` or `word<T>`, and gives T or NULL. */
static const char *type_parameter(const struct node *name)
{
    if (name->word[0] == '\0' || name->member != NULL) {
        reject(name, "expected a name");
    }
    return name->argument != NULL ? node_word(name->argument) : NULL;
}

static struct method *declare_member(const struct definition *owner, enum method_kind kind,
                                     const struct node *form)
{
    const struct node *name = node_at(form, 1);
    const char *parameter = type_parameter(name);
    struct method *method = method_declare(kind, permanent_text("%s.%s", owner->name, name->word),
                                           form, kind == METHOD_STATIC ? name : name->next);
    method->owner = owner;
    if (kind != METHOD_STATIC) {
        method->parameter = parameter;
        method->selector = selector_intern(name, method->arity, "");
        note_implementation(method);
    }
    return method;
}

static void declare_clause(struct definition *owner, const struct node *form)
{
    if (node_is(form, "extends", 1, 1) && owner->extends == NULL) {
        owner->extends = node_at(form, 1);
        owner->parent = definition_find(owner->extends);
        owner->depth = owner->parent->depth + 1;
        owner->field_count += owner->parent->field_count;
        if (!owner->parent->is_ordinary || owner->depth == MAX_ANCESTORS) {
            reject(form, "%s cannot be extended", owner->parent->name);
        }
    } else if (node_is(form, "implements", 1, SIZE_MAX) && owner->implements == NULL) {
        owner->implements = node_at(form, 1);
        for (const struct node *name = owner->implements; name != NULL; name = name->next) {
            if (!definition_find(name)->is_interface) {
                reject(name, "%s is not an interface", name->word);
            }
        }
    } else if (node_is(form, "fields", 1, SIZE_MAX) && owner->fields == NULL) {
        owner->fields = node_at(form, 1);
        owner->field_count += form->count - 1;
        expect_names(owner->fields);
    } else if (node_is(form, "static", 2, 2)) {
        owner->statics[owner->static_count++] = declare_member(owner, METHOD_STATIC, form);
    } else if (node_is(form, "method", 2, SIZE_MAX)) {
        declare_member(owner, METHOD_VIRTUAL, form);
    } else if (node_is(form, "traced", 2, SIZE_MAX)) {
        declare_member(owner, METHOD_TRACED, form);
    } else if (!owner->is_ordinary && node_is(form, "native", 2, 2)) {
        declare_member(owner, METHOD_NATIVE, form);
    } else {
        reject(form, "expected method, traced, static, or one extends, implements or fields");
    }
    if (owner->field_count + owner->static_count >= MAX_MEMBERS) {
        reject(form, "%s has too many fields", owner->name);
    }
}

static void declare_definition(const struct node *form, bool is_interface)
{
    const struct node *name = node_at(form, 1);
    struct definition *definition = permanent(sizeof(*definition));
    definition->form = form;
    definition->name = is_interface ? node_word(name) : name->word;
    definition->parameter = type_parameter(name);
    definition->is_interface = is_interface;
    definition->is_ordinary = !is_interface && function_type != NULL;
    if (!isupper((unsigned char)name->word[0]) || definition_named(name->word) != NULL) {
        reject(name, "%s must be a new name that starts with a capital", name->word);
    }
    for (const struct node *clause = name->next; clause != NULL; clause = clause->next) {
        if (!is_interface) {
            declare_clause(definition, clause);
        } else if (clause->count != 2 || !node_at(clause, 1)->is_list) {
            reject(clause, "expected a method's name and its list of parameters");
        }
    }
    definition->next = definitions;
    definitions = definition;
}

static void declare_module(struct module *module)
{
    module->is_loaded = true;
    module->forms = read_forms(module, module->text);
    for (const struct node *form = module->forms; form != NULL; form = form->next) {
        const struct node *subject = node_at(form, 1);
        if (node_is(form, "import", 1, 1)) {
            if (module_load(node_word(subject)) != ROOST_OK) {
                reject(form, "%s", roost_error_message());
            }
        } else if (node_is(form, "function", 2, SIZE_MAX)) {
            method_declare(METHOD_FUNCTION, node_word(subject), form, subject->next);
        } else if (node_is(form, "class", 1, SIZE_MAX)) {
            declare_definition(form, false);
        } else if (node_is(form, "interface", 1, SIZE_MAX)) {
            declare_definition(form, true);
        } else {
            reject(form, "expected import, function, class or interface");
        }
    }
}

/* A module's id is a hash of its text, and zero if it has none. */
static struct module *module_add(const char *name, const char *text)
{
    struct module *module = permanent(sizeof(*module));
    *module = (struct module){.name = permanent_text("%s", name), .next = modules};
    roost_module_id id = {0};
    if (text != NULL) {
        module->text = permanent_text("%s", text);
        uint64_t hash[] = {FNV64_BASIS, strlen(text)};
        for (; *text != '\0'; text++) {
            hash[0] = (hash[0] ^ (unsigned char)*text) * FNV64_PRIME;
        }
        memcpy(id.bytes, hash, sizeof(hash));
    }
    check(roost_module_intern(runtime, name, &id, &module->number));
    modules = module;
    return module;
}

/* Reads NAME.ob from the program's directory, unless it has done so before. */
struct module *module_find(const char *name)
{
    for (struct module *module = modules; module != NULL; module = module->next) {
        if (strcmp(module->name, name) == 0) {
            return module;
        }
    }
    FILE *file = fopen(permanent_text("%s/%s.ob", source_directory, name), "r");
    if (file == NULL) {
        int error = errno;
        module_add(name, NULL)->error = error;
        return modules;
    }
    char *text = NULL;
    size_t capacity = 0;
    module_add(name, getdelim(&text, &capacity, '\0', file) > 0 ? text : "");
    free(text);
    fclose(file);
    return modules;
}

roost_status module_load(const char *name)
{
    struct module *module = module_find(name);
    if (module->text == NULL) {
        return roost_fail(ROOST_ERROR_MISSING, "cannot open %s.ob: %s", name,
                          strerror(module->error));
    }
    if (!module->is_loaded) {
        declare_module(module);
    }
    return ROOST_OK;
}

void program_start(const char *directory)
{
    source_directory = directory;
    declare_module(module_add("<prelude>", prelude));
    int_type = type_resolve(&(struct node){.word = "Int"}, NULL);
    string_type = type_resolve(&(struct node){.word = "String"}, NULL);
    array_type = type_resolve(&(struct node){.word = "Array"}, NULL);
    function_type = type_resolve(&(struct node){.word = "Function"}, NULL);
}
