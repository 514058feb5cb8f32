/* Running the tool as a user does, in a temporary folder. */
#ifndef TESTS_TOOL_SHELL_H
#define TESTS_TOOL_SHELL_H

#include <sys/types.h>

#include "support/fixtures.h"
#include "support/folder.h"

/* Starts a shell command in which hsbm is the tool. Its output goes to the files .out and .err. */
pid_t start(const char *command);

/* Gives the status as waitpid does. */
int finish(pid_t process);

/* The command must exit with `code`, and have `words` on standard error. */
void expect(const char *command, int code, const char *words);

/* The command must succeed. */
void run(const char *command);

void expect_in_file(const char *name, const char *words);

/* The number after `key` in a file. */
double number_after(const char *name, const char *key);

/* Enters a folder that holds edges.txt, with three plain blocks among 600 vertices, and truth.tsv.
 */
void enter_with_sample(void);

#endif
