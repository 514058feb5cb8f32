/* The CPU quota of a Linux control group, as containers and systemd set it. */
#ifndef HSBM_TOOL_QUOTA_H
#define HSBM_TOOL_QUOTA_H

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Leaves `text` empty if there is no such file. */
static inline void read_setting(const char *folder, const char *name, char *text, size_t size)
{
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
    if (file) {
        (void)fclose(file);
    }
}

/* Version 2 has the quota and its period in one file, and version 1 in two. */
static inline double quota_in(const char *folder)
{
    char text[3][64];
    read_setting(folder, "cpu.max", text[0], sizeof text[0]);
    read_setting(folder, "cpu.cfs_quota_us", text[1], sizeof text[1]);
    read_setting(folder, "cpu.cfs_period_us", text[2], sizeof text[2]);
    char *rest = NULL;
    double quota = strtod(text[text[0][0] ? 0 : 1], &rest);
    double period = strtod(text[0][0] ? rest : text[2], NULL);
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

/* In cores: the least of the process's groups and those above them. `process` is its folder in
 * /proc, and `groups` is where they are mounted. */
static inline double cpu_quota(const char *process, const char *groups)
{
    char lines[PATH_MAX];
    read_setting(process, "cgroup", lines, sizeof lines);
    double least = INFINITY;
    char *rest = NULL;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        /* A line is NUMBER:CONTROLLERS:PATH, and version 1 mounts each set of controllers apart. */
        char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        for (char *end = path && path[1] ? strchr(path, '\0') : NULL; end;
             end = strrchr(path + 1, '/')) {
            char folder[PATH_MAX];
            *path = *end = '\0';
            (void)snprintf(folder, sizeof folder, "%s/%s%s", groups, controllers, path + 1);
            least = fmin(least, quota_in(folder));
        }
    }
    return least;
}

#endif
