/* The policies, by prctl and by seccomp filters. Both architectures are little-endian, so the low
 * half of an argument lies at its own offset. */
#include "support/policy.h"

#include "support/process.h"
#include "support/test.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifndef PR_SET_MDWE /* Linux 6.3 */
#define PR_SET_MDWE 65
#define PR_MDWE_REFUSE_EXEC_GAIN 1
#endif

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define UNLESS_EQUAL_SKIP(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count)
#define UNLESS_SET_SKIP(bits, count) BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, count)
#define DENY BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

static bool install_filter(struct sock_filter *steps, unsigned short count)
{
    const struct sock_fprog program = {count, steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program) == 0;
}

static void *map_page(int protection, int sharing)
{
    return mmap(NULL, page_bytes(), protection, sharing | MAP_ANONYMOUS, -1, 0);
}

static bool deny_writable_code(void)
{
    if (prctl(PR_SET_MDWE, (long)PR_MDWE_REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0) {
        return false;
    }
    ensure(map_page(PROT_WRITE | PROT_EXEC, MAP_PRIVATE) == MAP_FAILED);
    return true;
}

static bool deny_memfd(void)
{
    struct sock_filter steps[] = {LOAD(nr), UNLESS_EQUAL_SKIP(SYS_memfd_create, 1), DENY, ALLOW};
    if (!install_filter(steps, LENGTH_OF(steps))) {
        return false;
    }
    ensure(memfd_create("denied", 0) < 0);
    return true;
}

static bool deny_aliases(void)
{
    struct sock_filter steps[] = {LOAD(nr),      UNLESS_EQUAL_SKIP(SYS_mremap, 3),
                                  LOAD(args[1]), UNLESS_EQUAL_SKIP(0, 1),
                                  DENY,          ALLOW};
    if (!install_filter(steps, LENGTH_OF(steps))) {
        return false;
    }
    ensure(mremap(map_page(PROT_READ, MAP_SHARED), 0, page_bytes(), MREMAP_MAYMOVE) == MAP_FAILED);
    return true;
}

static bool deny_shared_code(void)
{
    struct sock_filter steps[] = {
        LOAD(nr),      UNLESS_EQUAL_SKIP(SYS_mmap, 5), LOAD(args[2]), UNLESS_SET_SKIP(PROT_EXEC, 3),
        LOAD(args[3]), UNLESS_SET_SKIP(MAP_SHARED, 1), DENY,          ALLOW};
    if (!install_filter(steps, LENGTH_OF(steps))) {
        return false;
    }
    ensure(map_page(PROT_READ | PROT_EXEC, MAP_SHARED) == MAP_FAILED);
    return true;
}

bool policy_impose(const char *name)
{
    static const struct {
        const char *name;
        bool (*impose)(void);
    } policies[] = {{"mdwe", deny_writable_code},
                    {"no-memfd", deny_memfd},
                    {"no-alias", deny_aliases},
                    {"no-shared-code", deny_shared_code}};

    for (size_t i = 0; i < LENGTH_OF(policies); i++) {
        if (strcmp(name, policies[i].name) == 0) {
            return policies[i].impose();
        }
    }
    abort_with("no such policy\n");
}
