/* Uses the constants of another object. */
extern const long limit;
extern const long steady_limit;
extern long frozen;

long read_limit(void)
{
    return limit;
}

long read_steady_limit(void)
{
    return steady_limit;
}

long read_frozen(void)
{
    return frozen;
}
