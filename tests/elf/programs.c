/* Each variant in programs.txt must print through Roost what it printed when linked normally. It
 * runs in a child and ends by exit(), so the order of everything at exit is compared too. */
#include "harness/test.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT_FILE "programs.output"

static bool in_child;

/* LeakSanitizer asks this. It cannot see the pointers that linked programs keep in their data. */
int leaks_are_ignored(void) __asm__("__lsan_is_turned_off");
int leaks_are_ignored(void)
{
    return in_child;
}

static _Noreturn void run_program(const char *files)
{
    in_child = true;
    const int output = open(OUTPUT_FILE, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ensure(output >= 0 && dup2(output, STDOUT_FILENO) >= 0);
    ensure(roost_elf_require(rig.linker, "main") == ROOST_OK);
    char all[1024];
    (void)snprintf(all, sizeof all, "%s %s", files, SUPPORT_ARCHIVE);
    ensure(link_files(all) == ROOST_OK);
    char *arguments[] = {"program", NULL};
    ensure(roost_elf_run_constructors(rig.linker, 1, arguments, environ) == ROOST_OK);
    exit(((int (*)(int, char **))address_of("main"))(1, arguments));
}

static bool behaves_as_linked(const char *name, const char *files)
{
    (void)fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        run_program(files);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    char path[512];
    (void)snprintf(path, sizeof path, "%s.expected", name);
    const image expected = image_read(path);
    const image actual = image_read(OUTPUT_FILE);
    const bool same = status == 0 && expected.size != 0 &&
                      strcmp((char *)expected.bytes, (char *)actual.bytes) == 0;
    if (!same) {
        (void)fprintf(stderr, "%s ended with status %#x and printed:\n%s\ninstead of:\n%s\n", name,
                      (unsigned)status, (char *)actual.bytes, (char *)expected.bytes);
    }
    free(expected.bytes);
    free(actual.bytes);
    return same;
}

static void compare_all(link_mode mode)
{
    static const char *const libraries[] = {LIBM_SO, "libstdc++.so.6", LIBGCC_S_SO};
    for (size_t index = 0; index < LENGTH_OF(libraries); index++) {
        assert_non_null(dlopen(libraries[index], RTLD_LAZY | RTLD_GLOBAL));
    }
    restart(mode);
    const image list = image_read("programs.txt");
    size_t count = 0;
    size_t different = 0;
    char *rest = (char *)list.bytes;
    for (char *line; (line = strsep(&rest, "\n")) && *line != '\0'; count++) {
        const char *name = strsep(&line, " ");
        if (mode == IMAGE && strstr(name, "-fno-pic")) {
            assert_refused(link_files(line), ROOST_ERROR_UNSUPPORTED, name, "compile with -fPIC");
            continue;
        }
        if (mode == IMAGE && strstr(name, "clang-O2-fPIC-mcmodelmedium")) {
            continue; /* clang 14 puts absolute addresses in that text */
        }
        different += !behaves_as_linked(name, line);
    }
    free(list.bytes);
    assert_true(count >= 20);
    assert_int_equal(different, 0);
}

TEST(programs_installed_lazily_behave_as_if_linked_normally)
{
    compare_all(LAZY);
}

TEST(programs_installed_eagerly_behave_as_if_linked_normally)
{
    compare_all(EAGER);
}

TEST(programs_in_images_behave_as_if_linked_normally)
{
    compare_all(IMAGE);
}
