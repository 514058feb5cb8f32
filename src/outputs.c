/* Opening outputs, none of which may replace an input or another. */
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool.h"

enum {
    MOST_INPUTS = 4 /* a hypergraph, its names, known labels and a start */
};

/* A file that exists, or else the folder and name that it will have. */
typedef struct {
    struct stat facts;
    const char *name;
} identity;

static bool identify(const char *path, int standard, identity *found)
{
    found->name = "";
    if ((strcmp(path, "-") == 0 ? fstat(standard, &found->facts) : stat(path, &found->facts)) ==
        0) {
        return S_ISREG(found->facts.st_mode);
    }
    const char *slash = strrchr(path, '/');
    found->name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(found->name - path), path);
    return stat(folder, &found->facts) == 0;
}

static bool is_same_file(const char *output, const char *other, int other_standard)
{
    identity one;
    identity two;
    return other && identify(output, STDOUT_FILENO, &one) &&
           identify(other, other_standard, &two) && one.facts.st_dev == two.facts.st_dev &&
           one.facts.st_ino == two.facts.st_ino && strcmp(one.name, two.name) == 0;
}

/* The files of this run. One is standard input or output if it is "-". */
static struct {
    const char *inputs[MOST_INPUTS], *outputs[MOST_OUTPUTS + 1];
    int input_count, output_count;
} files;

static void refuse_if_same(const char *output, const char *input)
{
    if (is_same_file(output, input, STDIN_FILENO)) {
        fail(EXIT_USAGE, "the output %s is also an input; choose another name",
             short_path(output).text);
    }
}

void protect_input(const char *path)
{
    if (path && *path) {
        for (int i = 0; i < files.output_count; i++) {
            refuse_if_same(files.outputs[i], path);
        }
        files.inputs[files.input_count++] = path;
    }
}

void claim_output(const char *path)
{
    for (int i = 0; i < files.input_count; i++) {
        refuse_if_same(path, files.inputs[i]);
    }
    for (int i = 0; i < files.output_count; i++) {
        if (is_same_file(path, files.outputs[i], STDOUT_FILENO) ||
            (strcmp(path, "-") == 0 && strcmp(files.outputs[i], "-") == 0)) {
            fail(EXIT_USAGE, "two outputs would both go to %s", short_path(path).text);
        }
    }
    files.outputs[files.output_count++] = path;
}

hsbm_output *open_output(const invocation *call, const char *path)
{
    if (!path) {
        return NULL;
    }
    claim_output(path);
    hsbm_output *output = NULL;
    require(hsbm_output_open(call->context, path, &output));
    watch_output(output, strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
    return output;
}
