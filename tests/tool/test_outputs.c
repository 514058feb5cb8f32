#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool/shell.h"

START_TEST(an_output_never_replaces_an_input_or_another_output)
{
    enter_with_sample();
    run("cp edges.txt copy; ln -s edges.txt link");
    expect("hsbm cluster edges.txt -o link", 2, "is also an input");
    expect("hsbm convert - ./edges.txt < edges.txt", 2, "is also an input");
    expect("hsbm cluster edges.txt --known truth.tsv --report truth.tsv", 2, "is also an input");
    expect("hsbm cluster edges.txt -o new --report ./new", 2, "two outputs");
    expect("hsbm cluster edges.txt --report -", 2, "two outputs");
    expect("cp edges.txt x.hgr.names; hsbm convert x.hgr.names x.hgr", 2, "is also an input");
    run("cmp edges.txt x.hgr.names; echo a,b | hsbm convert - y.hgr");
    expect("hsbm convert y.hgr y.hgr.names", 2, "is also an input");
    run("cmp edges.txt copy; test ! -e new");
    run("hsbm cluster edges.txt -k 3 -o /dev/null --report /dev/null");
    folder_leave();
}
END_TEST

START_TEST(standard_output_is_appended_to)
{
    enter_with_sample();
    run("echo before; hsbm cluster edges.txt -k 3 -q -o /dev/stdout");
    expect_in_file(".out", "before\nvertex\tblock");
    ck_assert_str_eq(folder_read(".err"), "");
    folder_leave();
}
END_TEST

START_TEST(a_full_disk_is_an_error_and_leaves_nothing)
{
    enter_with_sample();
    int files = folder_count_files();
    expect("hsbm cluster edges.txt -k 3 -o /dev/full --report r.json", 1, "No space left");
    expect("hsbm cluster edges.txt -k 3 -o found --plot p.svg --report /dev/full", 1,
           "No space left");
    expect("hsbm info edges.txt > /dev/full", 1, "No space left");
    expect("ulimit -f 2; hsbm convert edges.txt x.hif", 1, "cannot write x.hif");
    expect("hsbm cluster edges.txt -o missing/x", 1, "cannot write missing/x");
    ck_assert_int_eq(folder_count_files(), files);
    folder_leave();
}
END_TEST

/* The labels go to a temporary file, and then the hypergraph blocks on a pipe that nobody drains.
 */
static void stop_while_writing(int number)
{
    folder_enter();
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    pid_t process =
        start("exec hsbm generate -n 50000 -k 2 --order 2:5:1 --labels t.tsv -o pipe -q");
    int reader = open("pipe", O_RDONLY);
    char byte = 0;
    ck_assert_int_eq(read(reader, &byte, 1), 1);
    ck_assert_int_eq(folder_count_files(), 4);
    ck_assert_int_eq(number == SIGPIPE ? close(reader) : kill(process, number), 0);
    /* timeout sends a second signal. A process that has ended takes one until it is waited for. */
    ck_assert_int_eq(number == SIGPIPE ? 0 : kill(process, number), 0);
    int status = finish(process);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == number);
    ck_assert_int_eq(folder_count_files(), 3);
    ck_assert_str_eq(folder_read(".err"), "");
    ck_assert(number == SIGPIPE || close(reader) == 0);
    folder_leave();
}

START_TEST(a_signal_stops_the_tool_and_leaves_nothing)
{
    stop_while_writing(SIGINT);
    stop_while_writing(SIGTERM);
    stop_while_writing(SIGPIPE);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("outputs",
                         (const TTest *[]){an_output_never_replaces_an_input_or_another_output,
                                           standard_output_is_appended_to,
                                           a_full_disk_is_an_error_and_leaves_nothing,
                                           a_signal_stops_the_tool_and_leaves_nothing, NULL});
}
