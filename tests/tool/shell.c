#include "tool/shell.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char **environ;

pid_t start(const char *command)
{
    char script[2048];
    (void)snprintf(script, sizeof script,
                   "set -e; PATH=${1%%/*}:$PATH; exec </dev/null >.out 2>.err; %s", command);
    /* A test that runs in the background would hand on an ignored SIGINT. */
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t process = 0;
    char *words[] = {"sh", "-c", script, "sh", HSBM_TOOL, NULL};
    ck_assert_int_eq(posix_spawn(&process, "/bin/sh", NULL, &attributes, words, environ), 0);
    posix_spawnattr_destroy(&attributes);
    return process;
}

int finish(pid_t process)
{
    int status = 0;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    return status;
}

void expect(const char *command, int code, const char *words)
{
    int status = finish(start(command));
    const char *said = folder_read(".err");
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == code && said && strstr(said, words),
                  "%s\nended with status %d, saying: %.1500s", command, status, said);
}

void run(const char *command)
{
    expect(command, 0, "");
}

void expect_in_file(const char *name, const char *words)
{
    const char *text = folder_read(name);
    ck_assert_msg(text && strstr(text, words), "%s lacks \"%s\": %.1500s", name, words, text);
}

double number_after(const char *name, const char *key)
{
    expect_in_file(name, key);
    return strtod(strstr(folder_read(name), key) + strlen(key), NULL);
}

void enter_with_sample(void)
{
    folder_enter();
    run("hsbm generate -n 600 -k 3 --order 2:20:1 --order 3:40:1 -o edges.txt --labels truth.tsv");
}
