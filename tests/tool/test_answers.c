#include "tool/shell.h"

START_TEST(the_three_tables_have_a_row_for_each_of_their_things)
{
    enter_with_sample();
    run("printf 'vertex\\tblock\\n1\\tred\\n' >known.tsv");
    expect("hsbm cluster edges.txt -k 3 --known known.tsv -o f.tsv --blocks b.csv --hyperedges "
           "h.tsv.gz --memberships m.tsv",
           0, "--stability measures");
    expect_in_file("b.csv", "typical_5\nred,");
    run("awk -F, '{size += $2} END {print NR, size}' b.csv");
    expect_in_file(".out", "4 600\n");
    run("test $(gzip -dc h.tsv.gz | wc -l) = $(($(grep -vc '#' edges.txt) + 1))");
    expect_in_file("m.tsv", "vertex\tblock\tshare\n1\tred\t1.000000\n");
    /* The model has no vertex in two blocks. */
    run("cut -f 1,2 f.tsv >labels; cut -f 1,2 m.tsv | cmp - labels");
    folder_leave();
}
END_TEST

START_TEST(tables_appear_with_the_other_outputs_or_not_at_all)
{
    enter_with_sample();
    expect("hsbm cluster edges.txt --blocks edges.txt", 2, "also an input");
    expect("hsbm cluster edges.txt --blocks t --memberships t", 2, "two outputs");
    expect("hsbm cluster edges.txt -k 3 -o f --blocks b --hyperedges /dev/full", 1, "/dev/full");
    expect("hsbm generate -n 600 -k 8 --order 2:3:3 | hsbm cluster - --method paper -k 40 --order "
           "2:4:3 --blocks b",
           3, "hsbm: ");
    run("test ! -e b -a ! -e f");
    folder_leave();
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "answers", (const TTest *[]){the_three_tables_have_a_row_for_each_of_their_things,
                                     tables_appear_with_the_other_outputs_or_not_at_all, NULL});
}
