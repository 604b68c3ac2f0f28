/* The process-wide list of fork watchers. Its mutex is held across the fork. */
#include "os/fork.h"

#include "base/error.h"
#include "base/numbers.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static list_link watchers = {&watchers, &watchers};
static bool handlers_installed;

static void notify_all(fork_stage stage)
{
    LIST_FOR_EACH (link, &watchers) {
        fork_watcher *watcher = CONTAINER_OF(link, fork_watcher, link);
        watcher->notify(watcher, stage);
    }
}

static void prepare(void)
{
    pthread_mutex_lock(&mutex);
    notify_all(FORK_PREPARE);
}

static void in_parent(void)
{
    notify_all(FORK_IN_PARENT);
    pthread_mutex_unlock(&mutex);
}

static void in_child(void)
{
    notify_all(FORK_IN_CHILD);
    pthread_mutex_unlock(&mutex);
}

/* Handlers prepare in reverse order of installing, so being early makes these run last: after a
 * client's own have taken the locks that it holds around its calls to Roost. */
__attribute__((constructor(101))) static void install_handlers(void)
{
    if (!handlers_installed) {
        handlers_installed = pthread_atfork(prepare, in_parent, in_child) == 0;
    }
}

roost_status fork_watch(fork_watcher *watcher)
{
    pthread_mutex_lock(&mutex);
    install_handlers();
    const bool watching = handlers_installed;
    if (watching) {
        list_append(&watchers, &watcher->link);
    }
    pthread_mutex_unlock(&mutex);
    return watching ? ROOST_OK : fail_memory();
}

void fork_unwatch(fork_watcher *watcher)
{
    pthread_mutex_lock(&mutex);
    list_remove(&watcher->link);
    pthread_mutex_unlock(&mutex);
}
