/* Blocks signals and cancellation around a mutex. Signals that the thread's own faults raise stay
 * unblocked, since blocking one of those turns it into the death of the process. */
#include "run/lock.h"

#include "base/bytes.h"

void masked_lock_acquire(masked_lock *lock)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t index = 0; index < COUNT_OF(faults); index++) {
        sigdelset(&blocked, faults[index]);
    }
    sigset_t old_mask;
    int old_cancel_state = 0;
    pthread_sigmask(SIG_BLOCK, &blocked, &old_mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &old_cancel_state);
    pthread_mutex_lock(&lock->mutex);
    lock->old_mask = old_mask;
    lock->old_cancel_state = old_cancel_state;
}

void masked_lock_release(masked_lock *lock)
{
    const sigset_t old_mask = lock->old_mask;
    const int old_cancel_state = lock->old_cancel_state;
    pthread_mutex_unlock(&lock->mutex);
    pthread_setcancelstate(old_cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
}
