/* The roost command: hands the command line to the part that carries it out. */
#include "arguments.h"
#include "commands.h"
#include "report.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static command_line line; /* a program's exit handlers may still read its arguments */
    arguments_parse(argc, argv, &line);
    switch (line.action) {
    case ACTION_RUN:
        return command_run(&line);
    case ACTION_COMPILE:
        signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is reported as a full disk is */
        return command_compile(&line);
    case ACTION_VERIFY:
        return command_verify(&line);
    case ACTION_DUMP:
        return command_dump(&line);
    case ACTION_INLINERS:
        return command_inliners(&line);
    case ACTION_SYMBOLIZE:
        return command_symbolize(&line);
    case ACTION_HELP:
        arguments_print_help();
        break;
    case ACTION_VERSION:
        puts("roost " ROOST_VERSION);
        break;
    }
    report_unless_written();
    return EXIT_SUCCESS;
}
