/* A mutex whose holder cannot be interrupted. Linked code takes it whenever it first calls a
 * function, so a signal handler or a cancellation must never find it held by its own thread. */
#ifndef ELF_RUN_LOCK_H
#define ELF_RUN_LOCK_H

#include <pthread.h>
#include <signal.h>

typedef struct masked_lock {
    pthread_mutex_t mutex;
    sigset_t old_mask; /* these two are the holder's */
    int old_cancel_state;
} masked_lock;

#define MASKED_LOCK_INITIALIZER                                                                    \
    {                                                                                              \
        .mutex = PTHREAD_MUTEX_INITIALIZER                                                         \
    }

void masked_lock_acquire(masked_lock *lock);
void masked_lock_release(masked_lock *lock);

#endif
