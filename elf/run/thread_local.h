/* Thread-local variables. The dynamic linker knows nothing of linked code, so the importer keeps
 * their memory itself: a thread gets its copy of a block when it first uses it, and loses it when
 * it exits or the linker is destroyed. */
#ifndef ELF_RUN_THREAD_LOCAL_H
#define ELF_RUN_THREAD_LOCAL_H

#include "read/object.h"
#include "run/libc.h"

#include <roost/elf.h>

#include <pthread.h>

/* All the thread-local sections of one round, or one variable of the host. */
struct thread_block {
    uint64_t serial;    /* these three are read by arch_thread_descriptor */
    size_t line_offset; /* of its line in each thread's cache */
    uintptr_t refill;
    roost_elf_linker *linker;
    const char *host_name; /* NULL for a round's block */
    bool is_absent;        /* a weak variable that nobody defines */
    span image;            /* the initial values; zeros follow */
    size_t size;
    size_t alignment;

    /* In a reloadable linker, the rounds' blocks lie one after another in a joint one, so that old
     * and new variables are at fixed distances. A block's offsets and size count from its start. */
    thread_block *joint;
    size_t start;
};

typedef struct thread_state thread_state;

/* One linker's part. All zeros is the state before any block. */
typedef struct thread_storage {
    bool has_key;
    pthread_key_t key;
    thread_state *states;
    thread_block *joint;
    size_t joint_size; /* how much of it is taken */
} thread_storage;

/* The two words of the GOT that name a variable. */
typedef struct thread_index {
    const thread_block *block;
    uintptr_t offset;
} thread_index;

/* Readies a block for use, unless its round is only being saved. */
roost_status thread_block_start(link_round *round, thread_block *block);

/* Gives a ready block that stands for a variable of the host. `name` must outlive it. */
roost_status thread_block_for_host(link_round *round, const char *name, bool is_absent,
                                   thread_block **block);

/* Makes a round's block, if it uses one, part of the joint block. */
roost_status thread_block_join(link_round *round);

/* Gives such a block's variables their first values in every thread, before any code uses them. */
void thread_block_fill(const thread_block *block);

/* Once the round has linked, takes that memory for good. */
void thread_block_commit(const thread_block *block);

/* Gives the address of this thread's copy of a block. */
roost_status thread_block_base(const thread_block *block, uintptr_t *base);

/* What linked code calls as __tls_get_addr. It tells the client of a failure and gives zero. */
uintptr_t thread_index_address(const thread_index *index);

/* What linked code calls as __cxa_thread_atexit. */
int thread_storage_add_destructor(exit_handler handler, void *argument, roost_elf_linker *linker);

/* Runs those that the calling thread has added, newest first. */
void thread_storage_run_destructors(roost_elf_linker *linker);

/* Frees every thread's copies. The linker must have left the registry. */
void thread_storage_release(roost_elf_linker *linker);

#endif
