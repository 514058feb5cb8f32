#include "tool/shell.h"

START_TEST(info_gives_sizes_degrees_and_components)
{
    folder_enter();
    folder_write("e.txt", "1,2,3\n3,4\n5,6\n7\n");
    run("hsbm info e.txt");
    expect_in_file(".out",
                   "vertices: 7\nhyperedges: 4\npins: 8\ncomponents: 2\nisolated vertices: 1\n");
    expect_in_file(".out", "size: from 1 to 3, mean 2.00");
    expect_in_file(".out", "degree: from 1 to 2");
    run("seq -s \" \" 20 | hsbm info -");
    expect_in_file(".out", "16-31            1\n");
    folder_leave();
}
END_TEST

START_TEST(reading_flags_reach_the_reader)
{
    folder_enter();
    folder_write("t.csv", "order_id,product\n1,tea\n1,jam\n2,tea\n");
    expect("hsbm info t.csv", 1, "--vertex-column");
    run("hsbm convert t.csv - --vertex-column product --edge-column order_id --to csv");
    expect_in_file(".out", "\njam,tea\ntea\n");
    run("hsbm info --header t.csv");
    expect_in_file(".out", "hyperedges: 3\n");
    run("hsbm info --header no t.csv --separator \";\"");
    expect_in_file(".out", "hyperedges: 4\npins: 4\n");
    run("hsbm info t.csv --format incidence --transpose --header=yes");
    expect_in_file(".out", "hyperedges: 2\n");
    folder_write("p.csv", "Lead,Others,Year,n\nAnn,Bo; Cy,1990,2\n");
    run("hsbm convert p.csv - --to incidence --member-column Lead --member-column 2 --split \";\" "
        "--weight-column n");
    expect_in_file(".out", "weight\nAnn\t1\t2\nBo\t1\t2\nCy\t1\t2\n");
    expect("hsbm info p.csv --format matrix --split ,", 2, "no columns to choose");
    folder_leave();
}
END_TEST

START_TEST(compare_matches_by_name_and_says_when_the_sets_differ)
{
    folder_enter();
    folder_write("a.txt", "1 1\n2 1\n3 2\n4 2\n5 2\n");
    folder_write("b.csv", "vertex,block\n4,x\n3,x\n2,x\n1,y\n9,y\n");
    expect("hsbm compare a.txt b.csv", 0, "1 only in a.txt, and 1 only in b.csv");
    expect_in_file(".out", "vertices\t4\naccuracy\t0.750000\ngamma\t0.500000\nARI\t0.000000\n");
    expect("echo ann,1 | hsbm compare a.txt -", 1, "share no labelled vertex");
    folder_write("lines.txt", "x\nx\ny\ny\n");
    folder_write("c.csv", "vertex,block\n0,a\n1,a\n2,b\n3,b\n");
    expect("hsbm compare lines.txt c.csv", 0, "the label of vertex 0");
    expect_in_file(".out", "vertices\t4\naccuracy\t1.000000\n");
    expect("hsbm compare b.csv lines.txt", 1, "lines.txt: there are 4 labels, one a line");
    folder_leave();
}
END_TEST

START_TEST(generate_follows_its_flags)
{
    folder_enter();
    run("g=\"hsbm generate -n 1000 -k 3 --order 3:30:1 --shares 1:2:7\"; $g -o a --labels t.tsv; "
        "$g | cmp - a; ! $g --seed 2 | cmp -s - a");
    run("cut -f 2 t.tsv | sort | uniq -c");
    expect_in_file(".out", " 200 1\n");
    run("hsbm generate -n 1000 -k 2 --order 2:9:1 --degree-tail 1.5 --purity 0.8 | hsbm info -");
    /* The largest of 1000 Pareto quantiles is 2000^(2/3) = 159, against a mean under 3. */
    ck_assert_double_gt(number_after(".out", "degree: from 1 to "), 100);
    folder_leave();
}
END_TEST

START_TEST(theory_gives_the_papers_formulas)
{
    folder_enter();
    run("hsbm theory -k 2 --order 2:12:2 --order 3:1:1 --nu 0.8 -n 100");
    /* Order 2 alone has mu = 5 and d = 7, and so an SNR of 25/7. */
    ck_assert_double_eq_tol(number_after(".out", "\nSNR "), 25.0 / 7, 1e-8);
    ck_assert_double_eq_tol(number_after(".out", "\nalpha "), 0.12, 1e-9);
    expect_in_file(".out", "no\n");
    folder_leave();
}
END_TEST

START_TEST(bad_usage_exits_with_2)
{
    folder_enter();
    expect("hsbm", 2, "Usage");
    expect("hsbm clutser", 2, "no command 'clutser'");
    expect("hsbm cluster", 2, "needs FILE");
    expect("hsbm cluster a b", 2, "too many");
    expect("hsbm cluster a --bogus", 2, "no flag --bogus");
    expect("hsbm cluster a -zq", 2, "no flag -z");
    expect("hsbm info a -k 2", 2, "info has no flag -k");
    expect("hsbm cluster a -k", 2, "-k needs a value");
    expect("hsbm cluster a -k 0", 2, "-k is '0'");
    expect("hsbm cluster a -k 2.5", 2, "whole number");
    expect("hsbm cluster a --seed -1", 2, "--seed is");
    expect("hsbm cluster a --method x", 2, "one of auto, paper");
    expect("hsbm cluster a --order 2:3:1", 2, "--order needs -k");
    expect("hsbm cluster a --method paper --probabilities", 2, "need --method auto");
    expect("hsbm generate -n 9 -k 2", 2, "needs --order");
    expect("hsbm theory -k 2 --order 2:3", 2, "M:A:B");
    expect("hsbm theory -k 2 --order 2:nan:1", 2, "hsbm: ");
    expect("hsbm theory -k 2 --order 2:3:1 --order 2:4:1", 2, "twice");
    expect("hsbm generate -n 9 -k 2 --order 2:3:1 --shares 1", 2, "must be 2 numbers");
    folder_leave();
}
END_TEST

START_TEST(every_command_has_help_with_an_example)
{
    folder_enter();
    run("for c in cluster assign info convert compare generate theory; do hsbm $c --help | grep -q "
        "\"^  "
        "hsbm $c\"; hsbm --help | grep -q \"^  $c\"; done");
    run("hsbm --version");
    expect_in_file(".out", "hsbm " HSBM_VERSION_STRING "\n");
    folder_leave();
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "commands",
        (const TTest *[]){info_gives_sizes_degrees_and_components, reading_flags_reach_the_reader,
                          compare_matches_by_name_and_says_when_the_sets_differ,
                          generate_follows_its_flags, theory_gives_the_papers_formulas,
                          bad_usage_exits_with_2, every_command_has_help_with_an_example, NULL});
}
