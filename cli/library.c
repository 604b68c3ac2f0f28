/* Turns -lNAME into loaded libraries.
 *
 * dlopen("libNAME.so") is not enough: that file comes only with a development package, and may be
 * a linker script. So the loader's directories are searched here, each for libNAME.so and then for
 * the highest libNAME.so.N. */
#include "library.h"

#include "report.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_SCRIPT_SIZE 4096
#define MAX_SCRIPT_DEPTH 8

/* The loader knows this directory only through its cache, which cannot be listed. */
#define LOCAL_DIRECTORY "/usr/local/lib"

/* The search for one -l. */
typedef struct library_search {
    library_list *list;
    const Dl_serinfo *directories;
    unsigned depth; /* of the scripts that led here */
} library_search;

void library_list_add(library_list *list, library_handle library)
{
    list->handles = reallocarray(list->handles, list->count + 1, sizeof *list->handles);
    if (list->handles == NULL) {
        report_error("out of memory");
    }
    list->handles[list->count++] = library;
}

void library_open_file(library_list *list, const char *file)
{
    /* Lazy and global, so that one library may use the symbols of another that is named later. */
    library_handle library = dlopen(file, RTLD_LAZY | RTLD_GLOBAL);
    if (library == NULL) {
        report_error("cannot load a library: %s", dlerror());
    }
    library_list_add(list, library);
}

/* LD_LIBRARY_PATH and then the system's directories. The result is to be given to free. */
static Dl_serinfo *list_directories(void)
{
    library_handle command = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo sizes;
    if (command == NULL || dlinfo(command, RTLD_DI_SERINFOSIZE, &sizes) != 0) {
        report_error("cannot list the directories of libraries: %s", dlerror());
    }
    Dl_serinfo *directories = allocate_or_report(1, sizeof sizes + sizes.dls_size);
    *directories = sizes;
    if (dlinfo(command, RTLD_DI_SERINFO, directories) != 0) {
        report_error("cannot list the directories of libraries: %s", dlerror());
    }
    return directories;
}

static bool is_version_of(const char *candidate, const char *file)
{
    size_t length = strlen(file);
    return strncmp(candidate, file, length) == 0 && candidate[length] == '.' &&
           isdigit((unsigned char)candidate[length + 1]);
}

static bool find_in(const char *directory, const char *file, char path[PATH_MAX])
{
    if (snprintf(path, PATH_MAX, "%s/%s", directory, file) >= PATH_MAX) {
        return false;
    }
    if (access(path, F_OK) == 0) {
        return true;
    }
    DIR *entries = opendir(directory);
    if (entries == NULL) {
        return false;
    }
    char highest[NAME_MAX + 1] = "";
    for (const struct dirent *entry = readdir(entries); entry != NULL; entry = readdir(entries)) {
        if (is_version_of(entry->d_name, file) && strverscmp(entry->d_name, highest) > 0) {
            snprintf(highest, sizeof highest, "%s", entry->d_name);
        }
    }
    closedir(entries);
    return highest[0] != '\0' && snprintf(path, PATH_MAX, "%s/%s", directory, highest) < PATH_MAX;
}

static bool find_file(const Dl_serinfo *directories, const char *file, char path[PATH_MAX])
{
    const Dl_serpath *paths = directories->dls_serpath;
    for (unsigned index = 0; index < directories->dls_cnt; index++) {
        if (find_in(paths[index].dls_name, file, path)) {
            return true;
        }
    }
    return find_in(LOCAL_DIRECTORY, file, path);
}

static void blank_comments(char *text)
{
    for (char *start = strstr(text, "/*"); start != NULL; start = strstr(start, "/*")) {
        const char *end = strstr(start + 2, "*/");
        memset(start, ' ', end != NULL ? (size_t)(end + 2 - start) : strlen(start));
    }
}

/* Reads the file without its comments, if it is a script that names libraries. */
static bool read_script(const char *path, char text[MAX_SCRIPT_SIZE])
{
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return false;
    }
    text[fread(text, 1, MAX_SCRIPT_SIZE - 1, file)] = '\0';
    fclose(file);
    blank_comments(text);
    return strncmp(text, ELFMAG, SELFMAG) != 0 &&
           (strstr(text, "GROUP") != NULL || strstr(text, "INPUT") != NULL);
}

/* NOLINTBEGIN(misc-no-recursion): scripts name scripts, down to MAX_SCRIPT_DEPTH */

static void open_name(library_search search, const char *name);
static void open_file(library_search search, const char *file);

/* Loads the shared libraries that a script names. Its keywords and archives are passed over. */
static void open_script(library_search search, const char *path, char *text)
{
    static const char separators[] = " \t\r\n(),\"";
    if (++search.depth > MAX_SCRIPT_DEPTH) {
        report_error("%s: linker scripts are nested too deeply", path);
    }
    char *rest = NULL;
    for (const char *word = strtok_r(text, separators, &rest); word != NULL;
         word = strtok_r(NULL, separators, &rest)) {
        if (strncmp(word, "-l", 2) == 0) {
            if (strcmp(word, "-lgcc") != 0) { /* an archive, which every program gets */
                open_name(search, word + 2);
            }
        } else if (strstr(word, ".so") != NULL) {
            open_file(search, word);
        }
    }
}

static void open_file(library_search search, const char *file)
{
    char found[PATH_MAX];
    char text[MAX_SCRIPT_SIZE];
    if (strchr(file, '/') == NULL && find_file(search.directories, file, found)) {
        file = found;
    }
    if (strchr(file, '/') != NULL && read_script(file, text)) {
        open_script(search, file, text);
    } else {
        library_open_file(search.list, file); /* a file not found may be in the loader's cache */
    }
}

static void open_name(library_search search, const char *name)
{
    char file[NAME_MAX + 1];
    if (name[0] == ':' && name[1] != '\0') {
        open_file(search, name + 1);
    } else if (snprintf(file, sizeof file, "lib%s.so", name) < (int)sizeof file) {
        open_file(search, file);
    } else {
        report_error("cannot load a library: the name '%s' is too long", name);
    }
}

/* NOLINTEND(misc-no-recursion) */

void library_open(library_list *list, const char *name)
{
    Dl_serinfo *directories = list_directories();
    open_name((library_search){list, directories, 0}, name);
    free(directories);
}
