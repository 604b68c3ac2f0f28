/* Thread-local variables of its own and of the host, for compiling in each model. */

extern _Thread_local long host_counter;
_Thread_local long own_counter = 100;
static _Thread_local long private_counter;

long count_own(void)
{
    return ++own_counter + 1000 * private_counter++;
}

long count_host(void)
{
    return ++host_counter;
}
