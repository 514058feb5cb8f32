#include <math.h>
#include <stdio.h>

#include <jansson.h>

#include "tool/shell.h"

START_TEST(the_planted_blocks_are_found_and_reported)
{
    enter_with_sample();
    expect("hsbm cluster edges.txt -o found.tsv --report r.json", 0, "Found 3 blocks.");
    expect_in_file(".err", "number of blocks estimated");
    expect_in_file("found.tsv", "vertex\tblock\tconfidence\n1\t");
    run("hsbm compare truth.tsv found.tsv");
    ck_assert_double_gt(number_after(".out", "accuracy\t"), 0.97);
    json_t *report = json_load_file("r.json", 0, NULL);
    int k = 0;
    int structure = 0;
    int converged = 0;
    int vertices = 0;
    int order = 0;
    double seconds = 0;
    double a = 0;
    ck_assert_int_eq(json_unpack(report, "{s:i, s:b, s:b, s:i, s:f, s:[{s:i, s:f}]}", "k", &k,
                                 "structure_found", &structure, "converged", &converged, "vertices",
                                 &vertices, "seconds", &seconds, "orders", "order", &order, "a",
                                 &a),
                     0);
    ck_assert(k == 3 && structure && vertices == 600 && seconds > 0 && order == 2);
    ck_assert_double_eq_tol(a, 20, 2);
    json_decref(report);
    folder_leave();
}
END_TEST

/* Four cliques of eight, joined in two pairs by a matching, and those by one link. */
static void write_nested_cliques(void)
{
    char text[4096] = "1,32\n";
    for (int a = 0, used = (int)strlen(text); a < 32; a++) {
        for (int b = 0; b < a; b++) {
            if (a / 8 == b / 8 || (a / 16 == b / 16 && a - b == 8)) {
                used += snprintf(text + used, sizeof text - used, "%d,%d\n", b + 1, a + 1);
            }
        }
    }
    folder_write("e.txt", text);
}

START_TEST(levels_are_listed_written_and_chosen)
{
    folder_enter();
    write_nested_cliques();
    expect("hsbm cluster e.txt -k 4 --levels -o all.tsv --report r.json", 0, "the answer");
    expect_in_file("all.tsv", "vertex\tblock\tconfidence\tlevel_0\tlevel_1\n");
    run("cut -f 1,2,4,5 all.tsv");
    expect_in_file(".out", "\n16\t1\t0\t1\n17\t2\t1\t2\n");
    ck_assert_double_eq(number_after("r.json", "\"level\": "), 1);
    expect("hsbm cluster e.txt -k 4 --level 0 --levels -o two.hif", 0, "Found 2 blocks");
    expect_in_file("two.hif", "\"block_levels\": [1,3]");
    run("hsbm compare two.hif all.tsv");
    expect_in_file(".out", "accuracy\t0.500000");
    expect("hsbm cluster e.txt -k 4 --level 2 -o none.tsv", 2, "levels 0 to 1");
    run("test ! -e none.tsv");
    folder_leave();
}
END_TEST

START_TEST(the_score_is_that_of_the_labels_given)
{
    enter_with_sample();
    run("hsbm score edges.txt truth.tsv");
    expect_in_file(".out", "vertices\t600\nlabelled\t600\nblocks\t3\nscore\t");
    ck_assert_double_gt(number_after(".out", "score\t"), 1000);
    run("seq 600 | awk '{print $1 % 3}' >cyclic.txt; hsbm score edges.txt cyclic.txt");
    /* They explain nothing, and cost their entropy. */
    ck_assert_double_eq_tol(number_after(".out", "score\t"), -600 * log(3), 20);
    folder_write("other.csv", "vertex,block\nann,1\n");
    expect("hsbm score edges.txt other.csv", 1, "labels no vertex");
    folder_leave();
}
END_TEST

START_TEST(every_format_gives_the_same_labels)
{
    enter_with_sample();
    run("hsbm cluster edges.txt -k 3 -o a.tsv; for f in b.csv.gz b.hif b.hgr b.mtx; do hsbm "
        "convert edges.txt $f; hsbm cluster $f -k 3 --threads 3 | cmp - a.tsv; done");
    run("hsbm convert edges.txt - --to incidence | hsbm cluster - -k 3 | cmp - a.tsv");
    run("hsbm cluster b.hif -k 3 -o c.json; hsbm compare a.tsv c.json");
    expect_in_file(".out", "accuracy\t1.000000");
    folder_leave();
}
END_TEST

START_TEST(the_summary_counts_what_is_in_each_block)
{
    folder_enter();
    folder_write("e.txt", "ann,bo,cy\nann,bo,di\nann,cy,di\nbo,cy,di\nann,bo\nann,cy\nw,x,y\nw,x,"
                          "z\nw,y,z\nx,y,z\nx,y\nw,z\ndi,w\nlone\n");
    folder_write("k.csv", "vertex,block\nann,left\nbo,left\ncy,left\ndi,left\nlone,left\nw,0\nx,"
                          "0\ny,0\nz,0\nnobody,gone\n");
    expect("hsbm cluster e.txt -k 2 --known k.csv --probabilities -o f.csv", 0,
           "1 vertex is not in the hypergraph");
    expect_in_file(".err", "1 component and 1 isolated vertex");
    /* Each block has half of the 34 pins that are not lone's, and one of its 17 leads outside. */
    expect_in_file(".err", "0             4     94%       50%       1  x, y, z");
    expect_in_file(".err", "Block left has 1 of its 5 vertices outside its largest piece.");
    expect_in_file("f.csv",
                   "vertex,block,confidence,p_0,p_left\nann,left,1.000000,0.000000,1.000000\n");
    expect("hsbm cluster e.txt -k 1 --known k.csv", 1, "2 different labels, but -k is 1");
    folder_leave();
}
END_TEST

START_TEST(known_labels_keep_their_names_and_new_blocks_take_free_numbers)
{
    enter_with_sample();
    run("awk 'NR == 1 || (NR < 100 && $2 == 1)' truth.tsv > known.tsv");
    run("hsbm cluster edges.txt -k 3 --known known.tsv -o found.tsv; hsbm compare truth.tsv "
        "found.tsv");
    ck_assert_double_gt(number_after(".out", "accuracy\t"), 0.97);
    run("cut -f 2 found.tsv | sort -u");
    expect_in_file(".out", "0\n1\n2\nblock\n");
    folder_leave();
}
END_TEST

START_TEST(the_papers_method_has_no_confidence_and_may_find_nothing)
{
    folder_enter();
    run("hsbm generate -n 600 -k 2 --order 2:60:2 --order 3:1:1 -o edges.txt --labels truth.tsv");
    expect("hsbm cluster edges.txt --method paper -k 2 --order 2:60:2 --order 3:1:1 -o f.tsv "
           "--plot p.svg",
           0, "not selected");
    expect_in_file("f.tsv", "\t\n2\t");
    run("hsbm compare truth.tsv f.tsv");
    ck_assert_double_gt(number_after(".out", "accuracy\t"), 0.97);
    run("hsbm generate -n 600 -k 8 --order 2:3:3 -o edges.txt");
    expect("hsbm cluster edges.txt --method paper -k 40 --order 2:4:3 -o g.tsv --report r.json", 3,
           "hsbm: ");
    expect_in_file("r.json", "\"partition_found\": false");
    ck_assert_ptr_null(folder_read("g.tsv"));
    folder_leave();
}
END_TEST

START_TEST(noise_is_one_block)
{
    folder_enter();
    expect("hsbm generate -n 600 -k 2 --order 2:6:6 | hsbm cluster - --report r.json", 0,
           "No structure found");
    expect_in_file("r.json", "\"k\": 1,\n  \"structure_found\": false");
    folder_leave();
}
END_TEST

START_TEST(bad_input_is_named)
{
    folder_enter();
    folder_write("n.csv", "node,edge,weight\na,good,1\nb,good,1\na,refund,-2\nb,refund,-2\n");
    expect("hsbm cluster n.csv", 1, "hyperedge 'refund' has the negative weight -2");
    expect("hsbm info n.csv", 0, "");
    expect("hsbm cluster missing.txt", 1, "cannot open missing.txt");
    expect("hsbm cluster -", 1, "it is empty");
    expect("echo \"# hyperedge list\" | hsbm cluster -", 1, "no vertices");
    expect("echo 1,2,3 | hsbm cluster - -k 4", 1, "k is 4");
    folder_leave();
}
END_TEST

START_TEST(names_stay_text_in_the_plot_and_on_the_terminal)
{
    folder_enter();
    folder_write("a<&.txt",
                 "\033[2Jann,bo,cy\n\033[2Jann,bo,di\n\033[2Jann,cy,di\nbo,cy,di\n\033[2Jann,"
                 "bo\n\033[2Jann,cy\nw,x,y\nw,x,z\nw,y,z\nx,y,z\nx,y\nw,z\ndi,w\nlone\n");
    folder_write("k.tsv", "vertex\tblock\nbo\t</text>&\nx\tb\n");
    expect("hsbm cluster 'a<&.txt' -k 2 --known k.tsv --plot p.svg", 0, "?[2Jann");
    expect_in_file("p.svg", "2 blocks in a&#60;&#38;.txt");
    expect_in_file("p.svg", ">block &#60;/text&#62;&#38;: ");
    expect_in_file("p.svg", "</svg>\n");
    folder_leave();
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "cluster",
        (const TTest *[]){
            the_planted_blocks_are_found_and_reported, every_format_gives_the_same_labels,
            levels_are_listed_written_and_chosen, the_score_is_that_of_the_labels_given,
            the_summary_counts_what_is_in_each_block,
            known_labels_keep_their_names_and_new_blocks_take_free_numbers,
            the_papers_method_has_no_confidence_and_may_find_nothing, noise_is_one_block,
            bad_input_is_named, names_stay_text_in_the_plot_and_on_the_terminal, NULL});
}
