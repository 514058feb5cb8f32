/* Paths, gzip, limits, and outputs that appear whole. */
#include <fcntl.h>
#include <pty.h>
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

START_TEST(outputs_are_committed_all_or_none)
{
    hsbm_context *context = fixture_context(1);
    folder_enter();
    folder_write("old", "old");
    /* The last fails as it is written, or as it is renamed. */
    const char *lasts[] = {"/dev/full", "taken", "free"};
    for (int i = 0; i < COUNT_OF(lasts); i++) {
        hsbm_output *outputs[] = {begin(context, "old", "1"), begin(context, "new", "2"),
                                  begin(context, lasts[i], "3")};
        assert_refused(
            context, hsbm_output_commit_all(context, (hsbm_output *[]){outputs[0], outputs[0]}, 2),
            "twice");
        ck_assert_int_eq(mkdir("taken", 0700), 0);
        ck_assert_int_eq(hsbm_output_commit_all(context, outputs, 3),
                         i < 2 ? HSBM_ERROR_IO : HSBM_OK);
        ck_assert_int_eq(rmdir("taken"), 0);
        for (int j = 0; j < 3; j++) {
            hsbm_output_free(outputs[j]);
        }
        ck_assert_str_eq(folder_read("old"), i < 2 ? "old" : "1");
        ck_assert_int_eq(folder_count_files(), i < 2 ? 1 : 3);
    }
    folder_leave();
    hsbm_context_free(context);
}
END_TEST

START_TEST(a_terminal_gets_no_control_characters)
{
    hsbm_context *context = fixture_context(1);
    int screen = -1;
    int terminal = -1;
    ck_assert_int_eq(openpty(&screen, &terminal, NULL, NULL, NULL), 0);
    save(context, ttyname(terminal), "a\033[2J\rb\t\302\233\177");
    static const char SHOWN[] = "a?[2J?b\t\302\277?";
    char got[sizeof SHOWN] = "";
    for (size_t i = 0; i < sizeof SHOWN - 1; i++) {
        ck_assert_int_eq(read(screen, &got[i], 1), 1);
    }
    ck_assert_str_eq(got, SHOWN);
    ck_assert(close(terminal) == 0 && close(screen) == 0);
    assert_unreadable(context, "\033[2Jx", HSBM_ERROR_IO, "cannot open ?[2Jx");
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

/* The files are cut short, so a reader that went to their end would give another error. */
START_TEST(a_claim_is_refused_before_gzip_is_undone)
{
    static const char *const FILES[][2] = {
        {"a.hgr.gz", "1 270000000\n"},
        {"a.mtx.gz", "%%MatrixMarket matrix coordinate pattern general\n270000000 1 1\n"}};
    hsbm_context *context = fixture_context(1);
    char *blank_lines = repeated('\n', 4 << 20);
    folder_enter();
    for (int i = 0; i < COUNT_OF(FILES); i++) {
        struct stat facts;
        append_member(FILES[i][0], FILES[i][1]);
        append_member(FILES[i][0], blank_lines);
        ck_assert(stat(FILES[i][0], &facts) == 0 && truncate(FILES[i][0], facts.st_size - 9) == 0);
        assert_unreadable(context, FILES[i][0], HSBM_ERROR_LIMIT, "claims 270000000");
    }
    folder_leave();
    free(blank_lines);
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
    assert_refused(context, hsbm_io_options_set_format(context, options, 9), "format is 9");
    assert_refused(context, hsbm_io_options_set_header(context, options, -1), "header is -1");
    assert_refused(context, hsbm_io_options_set_separator(context, options, '"'), "separator");
    assert_refused(context, hsbm_io_options_set_columns(context, options, "a", "A"), "different");
    assert_refused(context, hsbm_io_options_set_columns(context, options, long_name, NULL),
                   "over 255");
    assert_refused(context, hsbm_io_options_add_member_column(context, options, long_name),
                   "to 255");
    assert_refused(context, hsbm_io_options_set_weight_column(context, options, ""), "from 1");
    assert_refused(context, hsbm_io_options_set_split(context, options, "\""), "at quotes");
    free(long_name);
    hsbm_io_options_free(options);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "files",
        (const TTest *[]){
            a_file_appears_only_on_commit_and_keeps_its_mode,
            links_are_followed_and_pipes_are_written, a_failed_write_leaves_the_old_file,
            outputs_are_committed_all_or_none, a_terminal_gets_no_control_characters,
            a_claim_is_refused_before_gzip_is_undone, gzip_agrees_with_zlib_and_damage_is_named,
            what_is_no_text_file_is_refused, bad_options_are_refused, NULL});
}
