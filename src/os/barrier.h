/* Making other cores forget instructions that they have already fetched. */
#ifndef ROOST_OS_BARRIER_H
#define ROOST_OS_BARRIER_H

/* Returns once every thread of the process has passed a core-synchronising event, or will before it
 * next runs. It costs an interrupt on each core that is running one of them. */
void barrier_synchronise_cores(void);

#endif
