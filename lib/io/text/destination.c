#include "io/text/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/text/message.h"

enum {
    MOST_LINKS = 40,
    MOST_ATTEMPTS = 1000,
    PATIENCE_MS = 100
};

static hsbm_status fail_writing(hsbm_context *context, const hsbmi_destination *destination)
{
    bool standard = strcmp(destination->path, "-") == 0;
    return hsbmi_fail_system(context, "write", standard ? "standard output" : destination->path);
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Puts `name` in place of all but the first `kept` bytes of a path. */
static bool replace_name(char path[PATH_MAX], int kept, const char *name)
{
    if ((size_t)kept + strlen(name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, name, strlen(name) + 1);
    return true;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX])
{
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        link[length] = '\0';
        if (!replace_name(path, link[0] == '/' ? 0 : folder_length(path), link)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

/* The standard descriptor that is open on this file, or -1. Replacing or reopening such a file
 * would lose what the shell, or the process itself, has written there. */
static int standard_descriptor(const struct stat *file)
{
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat facts;
        if (fstat(descriptor, &facts) == 0 && facts.st_dev == file->st_dev &&
            facts.st_ino == file->st_ino) {
            return descriptor;
        }
    }
    return -1;
}

static bool open_stream(hsbmi_destination *destination, int standard)
{
    destination->kind = HSBMI_TO_STREAM;
    destination->descriptor =
        standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                      : open(destination->path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
    destination->is_open = destination->descriptor >= 0;
    destination->is_terminal = destination->is_open && isatty(destination->descriptor);
    return destination->is_open;
}

static bool plan_file(hsbmi_destination *destination, bool exists)
{
    destination->kind = HSBMI_TO_FILE;
    char *target = destination->target;
    if (!replace_name(target, 0, destination->path) || !follow_links(target)) {
        return false;
    }
    char folder[PATH_MAX];
    return replace_name(folder, 0, target) && replace_name(folder, folder_length(target), ".") &&
           faccessat(AT_FDCWD, folder, W_OK, AT_EACCESS) == 0 &&
           (!exists || faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) == 0);
}

hsbm_status hsbmi_destination_open(hsbm_context *context, hsbmi_destination *destination,
                                   const char *path)
{
    if (!*path || !replace_name(destination->path, 0, path)) {
        return hsbmi_fail(context, HSBM_ERROR_IO, "an output's path is empty or too long");
    }
    struct stat facts;
    bool opened = false;
    if (strcmp(path, "-") == 0) {
        opened = open_stream(destination, STDOUT_FILENO);
    } else if (stat(path, &facts) != 0) {
        opened = errno == ENOENT && plan_file(destination, false);
    } else {
        int standard = standard_descriptor(&facts);
        bool inherited = strstr(path, "/dev/fd/") == path || strstr(path, "/proc/") == path;
        opened = standard >= 0 || inherited || !S_ISREG(facts.st_mode)
                     ? open_stream(destination, standard)
                     : plan_file(destination, true);
    }
    return opened ? HSBM_OK : fail_writing(context, destination);
}

/* Puts the next name to try in place of the path's. False unless the last one failed by being
 * taken. */
static bool name_temporary(char path[PATH_MAX], int attempt)
{
    char name[64];
    (void)snprintf(name, sizeof name, ".hsbm-%ld-%d.tmp", (long)getpid(), attempt);
    return (attempt == 0 || errno == EEXIST) && attempt < MOST_ATTEMPTS &&
           replace_name(path, folder_length(path), name);
}

static bool create_temporary(hsbmi_destination *destination)
{
    char path[PATH_MAX];
    memcpy(path, destination->target, sizeof path);
    struct stat old;
    bool replaces = stat(destination->target, &old) == 0;
    mode_t mode = replaces ? old.st_mode & 0777 : 0666;
    for (int attempt = 0; !destination->is_open; attempt++) {
        if (!name_temporary(path, attempt)) {
            return false;
        }
        destination->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        destination->is_open = destination->descriptor >= 0;
    }
    memcpy(destination->temporary, path, sizeof path);
    if (replaces) {
        /* The umask may have narrowed the old file's mode. Some file systems have no modes. */
        (void)fchmod(destination->descriptor, mode);
    }
    return true;
}

static hsbm_status write_to_memory(hsbm_context *context, hsbmi_destination *destination,
                                   const char *bytes, int64_t count)
{
    char *grown = hsbmi_grow(context, destination->bytes, &destination->capacity,
                             destination->size + count + 1, 1);
    if (!grown) {
        return hsbmi_fail_memory(context);
    }
    destination->bytes = grown;
    memcpy(grown + destination->size, bytes, (size_t)count);
    destination->size += count;
    grown[destination->size] = '\0';
    return HSBM_OK;
}

static bool is_handled(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
           action.sa_handler != SIG_IGN;
}

/* A closed pipe and a file past its limit each raise a signal that kills by default. It is sent to
 * the thread that writes, so it can be held back there and taken. One that was waiting before,
 * or that the host has a handler for, is the host's. */
static ssize_t write_without_signals(int descriptor, const char *bytes, size_t count)
{
    static const int SIGNALS[] = {SIGPIPE, SIGXFSZ};
    sigset_t held;
    sigset_t host;
    sigset_t waiting;
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        sigaddset(&held, SIGNALS[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &host);
    sigpending(&waiting);
    ssize_t written = write(descriptor, bytes, count);
    int cause = errno;
    /* A pipe that closes during a write raises its signal, although some bytes went. */
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS && written < (ssize_t)count; i++) {
        if (!sigismember(&waiting, SIGNALS[i]) && !is_handled(SIGNALS[i])) {
            sigemptyset(&held);
            sigaddset(&held, SIGNALS[i]);
            (void)sigtimedwait(&held, NULL, &(struct timespec){0});
        }
    }
    pthread_sigmask(SIG_SETMASK, &host, NULL);
    errno = cause;
    return written;
}

hsbm_status hsbmi_destination_write(hsbm_context *context, hsbmi_destination *destination,
                                    const char *bytes, int64_t count)
{
    if (destination->kind == HSBMI_TO_MEMORY) {
        return write_to_memory(context, destination, bytes, count);
    }
    if (!destination->is_open && !create_temporary(destination)) {
        return fail_writing(context, destination);
    }
    hsbm_status status = HSBM_OK;
    for (int64_t done = 0; status == HSBM_OK && done < count;) {
        ssize_t written =
            write_without_signals(destination->descriptor, bytes + done, (size_t)(count - done));
        if (written < 0 && errno == EAGAIN) {
            (void)poll(&(struct pollfd){destination->descriptor, POLLOUT, 0}, 1, PATIENCE_MS);
        } else if (written < 0 && errno != EINTR) {
            return fail_writing(context, destination);
        }
        done += written > 0 ? written : 0;
        if (done < count) {
            /* A signal cut the write short. Ask now, since the next one may block for good. */
            context->progress_due = 0;
            status = hsbmi_progress(context, "writing", 0);
        }
    }
    return status;
}

hsbm_status hsbmi_destination_close(hsbm_context *context, hsbmi_destination *destination)
{
    /* Else a crash after the rename could leave an empty file. Some file systems can't sync. */
    if (destination->kind == HSBMI_TO_FILE && fsync(destination->descriptor) != 0 &&
        errno != EINVAL) {
        return fail_writing(context, destination);
    }
    bool was_open = destination->is_open;
    destination->is_open = false;
    return was_open && close(destination->descriptor) != 0 ? fail_writing(context, destination)
                                                           : HSBM_OK;
}

/* A file system with no hard links keeps no backup. */
static void keep_backup(hsbmi_destination *destination)
{
    char path[PATH_MAX];
    memcpy(path, destination->target, sizeof path);
    for (int attempt = 0; name_temporary(path, attempt); attempt++) {
        if (link(destination->target, path) == 0) {
            memcpy(destination->backup, path, sizeof path);
            return;
        }
    }
    destination->is_new = errno == ENOENT;
}

hsbm_status hsbmi_destination_publish(hsbm_context *context, hsbmi_destination *destination,
                                      bool revocably)
{
    if (destination->kind != HSBMI_TO_FILE) {
        return HSBM_OK;
    }
    if (revocably) {
        keep_backup(destination);
    }
    if (rename(destination->temporary, destination->target) != 0) {
        hsbm_status status = fail_writing(context, destination);
        hsbmi_destination_settle(destination);
        return status;
    }
    destination->temporary[0] = '\0';
    return HSBM_OK;
}

void hsbmi_destination_revoke(hsbmi_destination *destination)
{
    if (destination->backup[0]) {
        (void)rename(destination->backup, destination->target);
    } else if (destination->is_new) {
        unlink(destination->target);
    }
}

void hsbmi_destination_settle(hsbmi_destination *destination)
{
    if (destination->backup[0]) {
        unlink(destination->backup);
    }
    destination->backup[0] = '\0';
    destination->is_new = false;
}

void hsbmi_destination_free(hsbmi_destination *destination)
{
    if (destination->is_open) {
        close(destination->descriptor);
    }
    if (destination->temporary[0]) {
        unlink(destination->temporary);
    }
    hsbmi_free(destination->bytes);
}
