/* The commands, one to a file. Each returns the exit status, or reports an error. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "arguments.h"

int command_run(const command_line *line);
int command_compile(const command_line *line);
int command_verify(const command_line *line);
int command_dump(const command_line *line);
int command_inliners(const command_line *line);
int command_symbolize(const command_line *line);

#endif
