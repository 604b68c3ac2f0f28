/* With -fexceptions, a landing pad that expects the system's unwinder. */

void release(int *resource);
void work(int *resource);

__attribute__((used)) static void with_cleanup(void)
{
    __attribute__((cleanup(release))) int resource = 0;
    work(&resource);
}
