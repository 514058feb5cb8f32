#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

static const command *const COMMANDS[] = {&CLUSTER, &ASSIGN, &INFO,     &CONVERT,
                                          &COMPARE, &SCORE,  &GENERATE, &THEORY};

enum {
    COMMAND_COUNT = sizeof COMMANDS / sizeof COMMANDS[0]
};

static void print_overview(FILE *stream)
{
    (void)fputs("Usage: hsbm COMMAND [ARGUMENTS]\n\n"
                "Finds communities, called blocks, in hypergraphs.\n\nCommands:\n",
                stream);
    for (int i = 0; i < COMMAND_COUNT; i++) {
        (void)fprintf(stream, "  %-10s%s\n", COMMANDS[i]->name, COMMANDS[i]->purpose);
    }
    (void)fputs("\nExample:\n"
                "  hsbm generate -n 3000 -k 3 --order 2:14:1 --order 3:30:1 -o edges.txt "
                "--labels truth.tsv\n"
                "  hsbm cluster edges.txt -o found.tsv\n"
                "  hsbm compare truth.tsv found.tsv\n\n"
                "See hsbm COMMAND --help, hsbm --version and man hsbm.\n",
                stream);
}

static const command *find_command(const char *name)
{
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0) {
            return COMMANDS[i];
        }
    }
    fail(EXIT_USAGE, "there is no command '%s'; see hsbm --help", short_path(name).text);
}

static int run_command(const command *chosen, int count, char **words)
{
    invocation call = {0};
    parse_arguments(chosen, count, words, &call);
    int exit_code = EXIT_SUCCESS;
    if (call.values[FLAG_HELP]) {
        print_command_help(chosen);
    } else {
        require(hsbm_context_new(&call.context));
        start_console(call.context, !call.values[FLAG_QUIET]);
        call.threads = integer_flag(&call, FLAG_THREADS, 1, MOST_THREADS, usable_cores());
        require(hsbm_context_set_threads(call.context, call.threads));
        exit_code = chosen->run(&call);
        hsbm_context_free(call.context);
    }
    free((void *)call.orders);
    free((void *)call.member_columns);
    return exit_code;
}

int main(int count, char **words)
{
#ifdef M_MMAP_MAX
    /* Freed arrays are then used again, where fresh pages would each be zeroed by the kernel. */
    (void)mallopt(M_MMAP_MAX, 0);
    (void)mallopt(M_TRIM_THRESHOLD, -1);
#endif
    if (count < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    int exit_code = EXIT_SUCCESS;
    bool help = !strcmp(words[1], "--help") || !strcmp(words[1], "-h") || !strcmp(words[1], "help");
    if (help && count > 2) {
        print_command_help(find_command(words[2]));
    } else if (help) {
        print_overview(stdout);
    } else if (strcmp(words[1], "--version") == 0) {
        printf("hsbm %s\n", hsbm_version());
    } else {
        exit_code = run_command(find_command(words[1]), count - 1, words + 1);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail(EXIT_BAD_INPUT, "cannot write standard output: %s", strerror(errno));
    }
    return exit_code;
}
