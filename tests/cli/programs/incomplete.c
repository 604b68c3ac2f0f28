/* Needs a symbol that no file defines, and that no host can supply. */
__attribute__((visibility("hidden"))) int never_written(void);

int main(void)
{
    return never_written();
}
