/* Counts each thread's calls to lock and unlock. */
#include "support/locks.h"

#include <pthread.h>

DECLARE_WRAPPED(pthread_mutex_lock);
DECLARE_WRAPPED(pthread_mutex_trylock);
DECLARE_WRAPPED(pthread_mutex_unlock);

static _Thread_local size_t taken;
static _Thread_local size_t dropped;

int wrapped_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    taken++;
    return real_pthread_mutex_lock(mutex);
}

int wrapped_pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    const int error = real_pthread_mutex_trylock(mutex);
    taken += error == 0;
    return error;
}

int wrapped_pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    dropped++;
    return real_pthread_mutex_unlock(mutex);
}

size_t locks_held(void)
{
    return taken - dropped;
}

size_t locks_taken(void)
{
    return taken;
}
