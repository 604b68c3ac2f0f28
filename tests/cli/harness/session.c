/* Starts a program with pipes for its standard streams. */
#include "harness/session.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

session session_start(const char *const *words)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    FILE *ours[3];
    int theirs[3];
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++) {
        int ends[2];
        assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
        const bool we_write = number == STDIN_FILENO;
        ours[number] = fdopen(ends[we_write], we_write ? "w" : "r");
        theirs[number] = ends[!we_write];
        posix_spawn_file_actions_adddup2(&actions, theirs[number], number);
    }
    pid_t process = 0;
    assert_int_equal(
        posix_spawnp(&process, words[0], &actions, NULL, (char *const *)words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++) {
        close(theirs[number]);
    }
    return (session){process, ours[STDIN_FILENO], ours[STDOUT_FILENO], ours[STDERR_FILENO]};
}

const char *session_line(FILE *stream)
{
    static char line[1024];
    if (fgets(line, sizeof line, stream) == NULL) {
        return "(the end)";
    }
    line[strcspn(line, "\n")] = '\0';
    return line;
}

const char *session_ask(const session *program, const char *line)
{
    fprintf(program->input, "%s\n", line);
    assert_int_equal(fflush(program->input), 0);
    return session_line(program->output);
}

void session_finish(const session *program)
{
    fclose(program->input);
    assert_string_equal(session_line(program->output), "(the end)");
    assert_string_equal(session_line(program->errors), "(the end)");
    int status = -1;
    assert_int_equal(waitpid(program->process, &status, 0), program->process);
    assert_int_equal(status, 0);
    fclose(program->output);
    fclose(program->errors);
}
