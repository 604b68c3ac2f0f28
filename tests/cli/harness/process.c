/* Starts programs with files in memory for their standard streams, so that no pipe can fill. */
#include "harness/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_WORDS 32

static file_contents read_and_close(int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    assert_true(size >= 0);
    char *bytes =
        mmap(NULL, (size_t)size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    assert_int_equal(pread(file, bytes, (size_t)size, 0), size);
    close(file);
    return (file_contents){bytes, (size_t)size};
}

file_contents file_load(const char *path)
{
    return read_and_close(open(path, O_RDONLY | O_CLOEXEC));
}

void file_store(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
}

static int create_stream(const char *text)
{
    int file = memfd_create("stream", MFD_CLOEXEC);
    assert_int_equal(pwrite(file, text, strlen(text), 0), strlen(text));
    return file;
}

static pid_t start(process_request request, const posix_spawn_file_actions_t *actions)
{
    const char *const *program = request.words;
    const char *words[MAX_WORDS] = {LAUNCHER NULL};
    size_t count = 0;
    while (words[count] != NULL && !request.is_native) {
        count++;
    }
    do {
        assert_true(count + 1 < MAX_WORDS);
        words[count++] = *program++;
    } while (*program != NULL);
    words[count] = NULL;
    assert_int_equal(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}), 0);
    pid_t child = 0;
    assert_int_equal(posix_spawnp(&child, words[0], actions, NULL, (char *const *)words, environ),
                     0);
    return child;
}

process_result process_run(process_request request)
{
    const int streams[] = {create_stream(request.input != NULL ? request.input : ""),
                           create_stream(""), create_stream("")};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++) {
        posix_spawn_file_actions_adddup2(&actions, streams[number], number);
    }
    if (request.output_file != NULL) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, request.output_file, O_WRONLY, 0);
    }
    pid_t child = start(request, &actions);
    posix_spawn_file_actions_destroy(&actions);

    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    close(streams[STDIN_FILENO]);
    return (process_result){WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_BY(WTERMSIG(status)),
                            read_and_close(streams[STDOUT_FILENO]).bytes,
                            read_and_close(streams[STDERR_FILENO]).bytes};
}
