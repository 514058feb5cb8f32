#include "tool/shell.h"

/* Appends a clique's pairs. `names` are separated by spaces. */
#define CLIQUE(names, file)                                                                        \
    "for a in " names "; do for b in " names "; do [ $a = $b ] || echo $a,$b; done; done >>" file  \
    "; "

START_TEST(a_start_keeps_its_names_and_every_change_is_reported)
{
    folder_enter();
    folder_write("start.csv", "vertex,block\na,red\nb,red\nc,red\nd,red\ne,red\nf,red\ng,red\n"
                              "h,7\ni,7\nj,7\nk,2\nl,2\nx,9\ny,9\n");
    run(CLIQUE("a b c d", "e.txt") CLIQUE("e f g", "e.txt") CLIQUE("h i j k l", "e.txt")
            CLIQUE("m n o", "e.txt") "true");
    expect("hsbm cluster e.txt --format list --start start.csv --report r.json --model m", 0,
           "Since start.csv: 2 blocks kept.\n  block 10: split from red\n  block 11: born\n"
           "  block 2: merged into 7\n  block 9: ended\n");
    expect_in_file(".out", "\nd\tred\t1.000000\ne\t10\t");
    expect_in_file(".out", "\nl\t7\t1.000000\nm\t11\t");
    run("tr -d \" \\n\" <r.json");
    expect_in_file(".out", "\"changes\":[{\"block\":10,\"change\":\"split\",\"from\":\"red\"},"
                           "{\"block\":11,\"change\":\"born\"},"
                           "{\"block\":2,\"change\":\"merged\",\"into\":7},"
                           "{\"block\":9,\"change\":\"ended\"}]");
    expect("echo z,a,b | hsbm assign m -", 0, "3 vertices, 1 of them new");
    expect_in_file(".out", "\nz\tred\t1.000000\n");
    folder_write("known.csv", "vertex,block\nh,red\n");
    run("hsbm cluster e.txt --format list --start start.csv --known known.csv");
    expect_in_file(".out", "\nh\tred\t");
    expect("hsbm cluster e.txt --start start.csv --method paper", 2, "--start needs");
    expect("hsbm cluster e.txt --start start.csv -o start.csv", 2, "also an input");
    folder_leave();
}
END_TEST

START_TEST(a_saved_model_labels_late_vertices_and_keeps_the_others)
{
    enter_with_sample();
    run("grep -vw \"[0-9]*7\" edges.txt >early.txt; grep -w \"[0-9]*7\" edges.txt >late.txt; "
        "hsbm cluster early.txt -o early.tsv --model m.gz; hsbm assign m.gz late.txt -o late.tsv; "
        "hsbm assign - early.txt <m.gz | cmp - early.tsv; hsbm compare truth.tsv late.tsv");
    ck_assert_double_gt(number_after(".out", "accuracy\t"), 0.97);
    expect("echo ann,bo | hsbm assign m.gz -", 0, "shares no vertex with the model");
    expect("gunzip <m.gz | head -c 999 | hsbm assign - late.txt", 1, "cut short: it has 999 of");
    expect("hsbm assign late.txt m.gz", 1, "late.txt: this is not a saved model");
    expect("hsbm assign /dev/zero late.txt", 1, "not a saved model");
    expect("hsbm cluster edges.txt --start m.gz", 1, "m.gz: this is a saved model");
    expect("hsbm assign m.gz late.txt -o m.gz", 2, "also an input");
    expect("hsbm assign - -", 2, "both be standard input");
    folder_leave();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {a_start_keeps_its_names_and_every_change_is_reported,
                            a_saved_model_labels_late_vertices_and_keeps_the_others, NULL};
    return fixture_suite("following", tests);
}
