/* Hearing of fork(). pthread_atfork's handlers take no argument and cannot be removed, so one set
 * of them serves a list of watchers. */
#ifndef ROOST_OS_FORK_H
#define ROOST_OS_FORK_H

#include "base/list.h"

#include <roost/status.h>

typedef enum fork_stage {
    FORK_PREPARE,
    FORK_IN_PARENT,
    FORK_IN_CHILD
} fork_stage;

typedef struct fork_watcher {
    list_link link;
    void (*notify)(struct fork_watcher *watcher, fork_stage stage);
} fork_watcher;

roost_status fork_watch(fork_watcher *watcher);
void fork_unwatch(fork_watcher *watcher);

#endif
