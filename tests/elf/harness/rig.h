/* The runtime and the linker that a test works with, and a host for the linked code. */
#ifndef TESTS_ELF_HARNESS_RIG_H
#define TESTS_ELF_HARNESS_RIG_H

#include <roost/elf.h>
#include <roost/roost.h>

#define MOST_OFFERS 8

typedef enum link_mode {
    LAZY,
    EAGER,
    IMAGE, /* linking saves an image, and replaces the linker with one opened from it */
    INSPECT,
    RELOADABLE
} link_mode;

typedef struct test_rig {
    roost_runtime *runtime;
    roost_elf_linker *linker;
    roost_reader reader;
    bool reading;
    link_mode mode;
    bool debug; /* the next linker reads DWARF */
    struct {
        const char *name;
        uintptr_t address;
    } offers[MOST_OFFERS];
    bool (*catches)(uint64_t exception, uintptr_t type);
    char events[32]; /* what linked code gave to `note` */
    unsigned failure_count;
    char failure[1024]; /* the message at the last one */
} test_rig;

extern test_rig rig;

/* The host has this under the same name. */
extern _Thread_local long host_counter;

/* Adds to the rig's events. */
void note(char event);

void rig_open(void);
void rig_close(void);

/* The options of a linker that has the rig's host, and such a linker of the rig's runtime. */
roost_elf_options options_for(link_mode mode);
roost_status create_linker(link_mode mode, roost_elf_linker **linker);

/* Replaces the rig's linker, which is lazy at first. */
void restart(link_mode mode);

/* Has the host supply a symbol, besides `note`, `host_counter` and what dlsym finds. */
void offer(const char *name, uintptr_t address);

/* Replaces the rig's linker with one opened from an image, or with none. */
roost_status open_image(link_mode mode, const void *bytes, size_t size);

/* Adding files, whose names are separated by spaces; linking; and both. */
roost_status add_files(const char *names);
roost_status link_added(void);
roost_status link_files(const char *names);

/* The address of a symbol that must be there, and the result of calling it. */
uintptr_t address_of(const char *name);
long call(const char *name);
long call_address(uintptr_t address);

bool is_defined(const char *name);
bool is_writable(uintptr_t address);

/* For constants.o: only its variable is writable, and its function is aligned and runs. */
void assert_constants_are_protected(void);
int64_t counter(const char *name);

/* Records are valid until the linker is replaced. These give NULL if there is none. */
const roost_code *record_at(uintptr_t pc);
const roost_code *record_named(const char *name); /* of a function */

#endif
