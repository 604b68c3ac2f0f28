/* The language runtime that the tests of images play. It has a portable builder and a writer, knows
 * its targets by name, and counts what Roost asks of it. No callback may come under a lock. */
#ifndef ROOST_TESTS_IMAGE_HOST_H
#define ROOST_TESTS_IMAGE_HOST_H

#include "life/life.h"
#include "support/entries.h"

#include <limits.h>

#define MOST_BINDINGS 64
#define MOST_SAVED 64

/* A target and its name, for both the namer and the resolver. */
typedef struct binding {
    char name[24];
    uintptr_t value;
    const roost_signature *signature; /* for the namer, if it is set */
    uint64_t version;                 /* these two are for the resolver */
    roost_status status;
    _Atomic size_t questions;
    _Atomic roost_import_kind kind; /* of the last question */
} binding;

/* A copy of an image, which lasts until the test ends or MOST_SAVED more are made. */
typedef struct saved_image {
    uint8_t *bytes;
    size_t size;
} saved_image;

typedef struct image_host {
    fixture *test;
    roost_stack *stack;
    roost_image_writer *writer;

    binding bindings[MOST_BINDINGS];
    size_t binding_count;
    bool names_addresses;               /* a target with no binding is named by its address */
    _Atomic size_t questions;           /* runs of the resolver */
    void (*hook)(roost_import *import); /* runs in it, before it chooses its answer */

    /* What `call_failed` has heard. It gives no target. */
    size_t failures;
    roost_status failure;
    char failure_message[256];

    roost_method deoptimised; /* that of the innermost frame of the last snapshot */

    saved_image saved[MOST_SAVED];
    size_t saved_count;
    char folder[PATH_MAX / 2];
} image_host;

extern image_host host;

void open_host(fixture *test);
void close_host(void);

/* As TEST, with a fresh host. */
#define IMAGE_TEST(name)                                                                           \
    static test_body name##_with_host;                                                             \
    TEST(name)                                                                                     \
    {                                                                                              \
        open_host(test);                                                                           \
        name##_with_host(test);                                                                    \
        close_host();                                                                              \
    }                                                                                              \
    static void name##_with_host(__attribute__((unused)) fixture *test)

/* Replace the runtime, as a new process would. Bindings, files and saved images stay.
 *
 * A catch clause takes the exception that is stored at its type. A deoptimised frame returns the
 * sum of the position and the values of its snapshot's innermost frame. */
void restart_host(void);
void restart_host_with(roost_runtime_options options);

/* Replaces the fixture's builder with a portable one. */
void use_portable_builder(fixture *test);
roost_builder *new_portable_builder(void);

/* Gives a name its value, or a new one. An assumption is named "fact", and a dispatcher
 * "dispatcher". */
binding *bind_name(const char *name, uintptr_t value);
binding *binding_named(const char *name); /* or NULL */
binding *binding_valued(uintptr_t value); /* likewise */

/* A method of the module with this name and no id. Any thread may ask. */
roost_method method_in(const char *module, uint32_t token);
roost_entry *entry_for(roost_domain *domain, roost_method method);

/* Writing. */

roost_status try_writer(const char *fingerprint, const char *features, roost_image_writer **writer);

/* Replace the host's writer, or leave it with none. */
void restart_writer(const char *fingerprint, const char *features);
void drop_writer(void);

/* Starts a function with the standard frame. */
procedure begin_described(roost_builder *builder, const roost_code_info *info);
procedure begin_method(roost_builder *builder, const char *name, roost_method method);

/* These reset the builder and give it a function. It returns `value`; or the target, by
 * roost_builder_load; or one more than the target returns for the same arguments. */
roost_builder *draft_constant(const char *name, roost_method method, uint32_t value);
roost_builder *draft_loader(const char *name, roost_method method, roost_target target);
roost_builder *draft_caller(const char *name, roost_method method, roost_target target);

#define NO_METHOD ((roost_method){0})

/* Adds the fixture's unit to the host's writer. */
void add_unit(void);

/* Finishes the host's writer, and replaces it with an empty one. */
saved_image finish_image(void);
saved_image copy_image(const uint8_t *bytes, size_t size);

void assert_same_image(saved_image a, saved_image b);

/* Opening. These fill in the size of the options and the resolver. */

roost_status try_open(roost_domain *domain, saved_image saved, roost_image_options options,
                      roost_image **image);
roost_status try_open_file(roost_domain *domain, const char *path, roost_image_options options,
                           roost_image **image);

#define NO_OPTIONS ((roost_image_options){0})

/* These also verify the image. */
roost_image *open_image(roost_domain *domain, saved_image saved);
roost_image *open_file(roost_domain *domain, const char *path);

/* Opening must fail so, with this in its message, and must leave no code. */
void assert_open_fails(saved_image saved, roost_image_options options, roost_status status,
                       const char *cause);

/* These serve on any thread. The first two must succeed, and the third gives zero for none. */
uintptr_t find_name(roost_image *image, const char *name);
uintptr_t find_export(roost_image *image, const char *name);
uintptr_t current_code(roost_domain *domain, roost_method method);

/* Of the record that must hold `pc`. */
roost_handle handle_at(uintptr_t pc);
roost_life_state life_at(uintptr_t pc);

bool lies_in(roost_extent extent, uintptr_t address);

/* Exactly one call has failed since this was last asserted, with this in its message. */
void assert_one_call_failed(roost_status status, const char *cause);

/* Files, in a folder that is removed when the test ends. A path lasts until the next is made. */
const char *scratch_path(const char *name);
size_t count_scratch_files(void);
void write_file(const char *path, saved_image saved);
saved_image read_file(const char *path);

#endif
