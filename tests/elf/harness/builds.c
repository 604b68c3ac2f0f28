/* Reads builds from the folder of the current variant, and writes down what reloads report. */
#include "harness/builds.h"

#define MOST_BUILDS 2
#define MOST_FILES 16
#define MOST_CHANGES 64
#define NAME_CAPACITY 64

const char *const all_variants[] = {"gcc-O2-g", "gcc-O2", "gcc-O0", "clang-O2-g", "clang-O0", NULL};
const char *const debug_variants[] = {"gcc-O2-g", "clang-O2-g", NULL};

static const char *current_variant;
static const char *pending_builds;

static struct {
    char path[2 * NAME_CAPACITY];
    char name[NAME_CAPACITY];
    uint8_t bytes[1 << 16];
    size_t size;
} files[MOST_FILES];
static size_t file_count;

static char reported[MOST_CHANGES][NAME_CAPACITY];
static size_t reported_count;

static void interlude(void)
{
    const char *builds = pending_builds;
    pending_builds = NULL;
    if (builds) {
        assert_ok(reload_builds(builds));
    }
}

void reload_in_interlude(const char *builds)
{
    pending_builds = builds;
}

bool use_variant(const char *name)
{
    if (name) {
        current_variant = name;
        file_count = 0;
        restart(RELOADABLE);
        memset(rig.events, 0, sizeof rig.events);
        offer("interlude", (uintptr_t)interlude);
    }
    return name != NULL;
}

roost_elf_build load_build(const char *variant, const char *build)
{
    char path[sizeof files[0].path];
    (void)snprintf(path, sizeof path, "reload/%s/%.*s.o", variant, (int)strcspn(build, " "), build);
    size_t index = 0;
    while (index < file_count && strcmp(files[index].path, path) != 0) {
        index++;
    }
    if (index == file_count) {
        ensure(file_count++ < MOST_FILES);
        FILE *stream = fopen(path, "rb");
        ensure(stream);
        files[index].size = fread(files[index].bytes, 1, sizeof files[index].bytes, stream);
        ensure(feof(stream) && fclose(stream) == 0);
        memcpy(files[index].path, path, sizeof path);
        (void)snprintf(files[index].name, NAME_CAPACITY, "%.*s", (int)strcspn(build, "-"), build);
    }
    return (roost_elf_build){files[index].name, files[index].bytes, files[index].size};
}

static size_t load_builds(const char *names, roost_elf_build builds[MOST_BUILDS])
{
    size_t count = 0;
    for (; *names != '\0'; names += strspn(names, " ")) {
        ensure(count < MOST_BUILDS);
        builds[count++] = load_build(current_variant, names);
        names += strcspn(names, " ");
    }
    return count;
}

roost_status link_builds(const char *builds)
{
    roost_elf_build loaded[MOST_BUILDS];
    const size_t count = load_builds(builds, loaded);
    for (const roost_elf_build *build = loaded; build != loaded + count; build++) {
        assert_ok(roost_elf_add_memory(rig.linker, build->name, build->bytes, build->size, 0));
    }
    return roost_elf_link(rig.linker);
}

static void write_down(void *user, const roost_elf_change *change)
{
    static const char marks[] = {[ROOST_ELF_REPLACED] = '~',
                                 [ROOST_ELF_ADDED] = '+',
                                 [ROOST_ELF_OLD_COPY] = '!',
                                 [ROOST_ELF_DOUBTFUL_COPY] = '?'};
    ensure(user == reported && reported_count < MOST_CHANGES);
    (void)snprintf(reported[reported_count++], NAME_CAPACITY, "%s%c%s",
                   change->inlinee ? change->inlinee : "", marks[change->kind], change->name);
}

roost_status reload_builds(const char *builds)
{
    roost_elf_build loaded[MOST_BUILDS];
    const size_t count = load_builds(builds, loaded);
    reported_count = 0;
    return roost_elf_reload(rig.linker, loaded, count, write_down, reported);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *changes(void)
{
    static char text[sizeof reported];
    qsort(reported, reported_count, NAME_CAPACITY, compare_texts);
    char *end = text;
    for (size_t index = 0; index < reported_count; index++) {
        end = stpcpy(index != 0 ? stpcpy(end, " ") : end, reported[index]);
    }
    *end = '\0';
    return text;
}
