#include "support/folder.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <check.h>

static char folder[4096];

void folder_enter(void)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/hsbm-test-XXXXXX", parent ? parent : "/tmp");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int visit_files(bool remove_them)
{
    DIR *listing = opendir(".");
    int count = 0;
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            count++;
            ck_assert(!remove_them || remove(entry->d_name) == 0);
        }
    }
    ck_assert(listing && closedir(listing) == 0);
    return count;
}

void folder_leave(void)
{
    ck_assert(chdir(folder) == 0);
    visit_files(true);
    ck_assert(chdir("/") == 0 && rmdir(folder) == 0);
}

int folder_count_files(void)
{
    return visit_files(false);
}

void folder_write(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

const char *folder_read(const char *name)
{
    static char text[1 << 18];
    FILE *file = fopen(name, "r");
    if (!file) {
        return NULL;
    }
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    return text;
}
