/* A temporary working folder for a test that uses files. */
#ifndef TESTS_SUPPORT_FOLDER_H
#define TESTS_SUPPORT_FOLDER_H

void folder_enter(void);

/* Removes the folder and its files. */
void folder_leave(void);

/* Hidden files included. */
int folder_count_files(void);

void folder_write(const char *name, const char *text);

/* A file's start, or NULL if there is none. The next call overwrites it. */
const char *folder_read(const char *name);

#endif
