/* Paths, gzip, limits, and outputs that appear whole. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "io/sample.h"
#include "support/folder.h"

static hsbm_output *begin(hsbm_context *context, const char *path, const char *text)
{
    hsbm_output *output = NULL;
    assert_ok(context, hsbm_output_open(context, path, &output));
    assert_ok(context, hsbm_output_write(context, output, text, (int64_t)strlen(text)));
    return output;
}

static void save(hsbm_context *context, const char *path, const char *text)
{
    hsbm_output *output = begin(context, path, text);
    assert_ok(context, hsbm_output_commit(context, output));
    assert_refused(context, hsbm_output_write(context, output, "x", 1), "committed already");
    hsbm_output_free(output);
}

static char *repeated(char byte, size_t count)
{
    return memset(fixture_array((int64_t)count + 8, 1), byte, count);
}

static void assert_unreadable(hsbm_context *context, const char *path, hsbm_status status,
                              const char *words)
{
    hsbm_dataset *dataset = NULL;
    ck_assert_int_eq(hsbm_dataset_read(context, path, NULL, &dataset), status);
    assert_holds(hsbm_context_message(context), words);
    ck_assert_ptr_null(dataset);
}

static int64_t count_pins(hsbm_context *context, const char *path)
{
    hsbm_dataset *dataset = NULL;
    assert_ok(context, hsbm_dataset_read(context, path, NULL, &dataset));
    int64_t count = hsbm_hypergraph_pin_count(hsbm_dataset_hypergraph(dataset));
    hsbm_dataset_free(dataset);
    return count;
}

START_TEST(a_file_appears_only_on_commit_and_keeps_its_mode)
{
    hsbm_context *context = fixture_context(1);
    char *long_text = repeated('x', 1 << 20);
    folder_enter();
    folder_write("out", "old");
    ck_assert_int_eq(chmod("out", 0640), 0);
    hsbm_output *output = begin(context, "out", long_text);
    ck_assert_str_eq(folder_read("out"), "old");
    hsbm_output_free(output);
    ck_assert_int_eq(folder_count_files(), 1);
    save(context, "out", "new");
    ck_assert_str_eq(folder_read("out"), "new");
    struct stat facts;
    ck_assert(stat("out", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    folder_leave();
    free(long_text);
    hsbm_context_free(context);
}
END_TEST

START_TEST(links_are_followed_and_pipes_are_written)
{
    hsbm_context *context = fixture_context(1);
    folder_enter();
    ck_assert(symlink("target", "link") == 0 && symlink("loop", "loop") == 0 &&
              mkfifo("pipe", 0600) == 0);
    save(context, "./link", "first");
    save(context, "link", "second");
    ck_assert_str_eq(folder_read("target"), "second");
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    save(context, "pipe", "abc");
    char got[8] = "";
    ck_assert(read(reader, got, 7) == 3 && close(reader) == 0);
    ck_assert_str_eq(got, "abc");
    const char *bad[] = {"loop", "missing/file", ".", ""};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        hsbm_output *output = NULL;
        ck_assert_int_eq(hsbm_output_open(context, bad[i], &output), HSBM_ERROR_IO);
    }
    folder_leave();
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file)
{
    hsbm_context *context = fixture_context(1);
    char *long_text = repeated('x', 1 << 20);
    folder_enter();
    folder_write("out", "old");
    struct rlimit usual;
    ck_assert(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    hsbm_output *output = begin(context, "out", "");
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max});
    hsbm_status status = hsbm_output_write(context, output, long_text, 1 << 20);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(status, HSBM_ERROR_IO);
    assert_holds(hsbm_context_message(context), "cannot write out: File too large");
    assert_refused(context, hsbm_output_commit(context, output), "has failed");
    hsbm_output_free(output);
    ck_assert_str_eq(folder_read("out"), "old");
    ck_assert_int_eq(folder_count_files(), 1);
    folder_leave();
    free(long_text);
    hsbm_context_free(context);
}
END_TEST

static void append_member(const char *path, const char *text)
{
    gzFile file = gzopen(path, "ab");
    ck_assert(file && gzputs(file, text) > 0 && gzclose(file) == Z_OK);
}

START_TEST(gzip_agrees_with_zlib_and_damage_is_named)
{
    hsbm_context *context = fixture_context(1);
    folder_enter();
    save(context, "a.gz", "1,2,3\n");
    char text[16] = "";
    gzFile file = gzopen("a.gz", "rb");
    ck_assert(gzread(file, text, 15) == 6 && !gzdirect(file) && gzclose(file) == Z_OK);
    ck_assert_str_eq(text, "1,2,3\n");
    append_member("a.gz", "3,4\n");
    struct stat facts;
    ck_assert(stat("a.gz", &facts) == 0 && truncate("a.gz", facts.st_size + 9) == 0);
    ck_assert_int_eq(count_pins(context, "a.gz"), 5);
    ck_assert(truncate("a.gz", facts.st_size - 6) == 0);
    assert_unreadable(context, "a.gz", HSBM_ERROR_FORMAT,
                      "a.gz: line 3: the gzip data is truncated");
    ck_assert(truncate("a.gz", facts.st_size) == 0);
    assert_unreadable(context, "a.gz", HSBM_ERROR_FORMAT, "damaged");
    folder_leave();
    hsbm_context_free(context);
}
END_TEST

START_TEST(what_is_no_text_file_is_refused)
{
    hsbm_context *context = fixture_context(2);
    char *long_name = repeated('x', 65536);
    folder_enter();
    assert_unreadable(context, "missing", HSBM_ERROR_IO, "cannot open missing: No such file");
    assert_unreadable(context, ".", HSBM_ERROR_IO, "cannot read .: Is a directory");
    assert_unreadable(context, "/dev/zero", HSBM_ERROR_FORMAT, "a NUL byte");
    folder_write("long", long_name);
    assert_unreadable(context, "long", HSBM_ERROR_LIMIT, "line 1: a name is over the limit");
    folder_write("long", long_name + 1);
    ck_assert_int_eq(count_pins(context, "long"), 1);
    folder_leave();
    free(long_name);
    hsbm_context_free(context);
}
END_TEST

START_TEST(bad_options_are_refused)
{
    hsbm_context *context = fixture_context(1);
    hsbm_io_options *options = make_options(context, (settings){0});
    char *long_name = repeated('x', 256);
    assert_refused(context, hsbm_io_options_set_format(context, options, 6), "format is 6");
    assert_refused(context, hsbm_io_options_set_header(context, options, -1), "header is -1");
    assert_refused(context, hsbm_io_options_set_separator(context, options, '"'), "separator");
    assert_refused(context, hsbm_io_options_set_columns(context, options, "a", "A"), "different");
    assert_refused(context, hsbm_io_options_set_columns(context, options, long_name, NULL),
                   "over 255");
    free(long_name);
    hsbm_io_options_free(options);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "files", (const TTest *[]){a_file_appears_only_on_commit_and_keeps_its_mode,
                                   links_are_followed_and_pipes_are_written,
                                   a_failed_write_leaves_the_old_file,
                                   gzip_agrees_with_zlib_and_damage_is_named,
                                   what_is_no_text_file_is_refused, bad_options_are_refused, NULL});
}
