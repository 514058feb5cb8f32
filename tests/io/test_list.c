#include <stdio.h>
#include <stdlib.h>

#include "io/sample.h"

START_TEST(mess_among_numbers_changes_nothing)
{
    static const reading cases[] = {
        {.text = "1,2,3\n10,3\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1 2 3\n10 3", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1\t2\t3\n10\t3\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1;2;3\n10;3\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1,2,3\r\n10,3\r\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1,2,3\r10,3\r", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "\357\273\2771,2,3\n\357\273\27710,3\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "\n1,2,3\n \n,,\n10,3\n\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1,2,3,\n10,,3,,\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = " 1 , 2,\t3 \n10,\302\2403\302\240\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "\"1\",\"2\",\"3\"\n\"10\",\"3\",\"\"\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1  2\t3 \n 10 3\t\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1,2,3.0\n1e+01,3,\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "sep=;\n1;2;3\n10;3\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1,2,3 # one\n10,3 #two, or so\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "1 2 3 # one\n10 3\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "\"1\" \"2\" 3\n10 3\n", "1 2 3 10: 1+2+3 3+10", ""},
        {.text = "# a, b; c\n1 2 3\n%x\n// y\n#10 2\n10 3\n",
         "1 2 3 10: 1+2+3 3+10",
         "4 comment lines were"},
        {.text = "1|2|3\n10|3\n", "1 2 3 10: 1+2+3 3+10", "", .with = {.separator = '|'}},
        {.text = "1,2,3,2\n10,3\n", "1 2 3 10: 1+2+3 3+10", "1 repeat of a vertex"},
        {.text = "# hyperedge list\n", ":", ""}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(mess_among_names_changes_nothing)
{
    static const reading cases[] = {
        {.text = "Zoë,Ann Lee,Bo\nZoë,Ann Lee\n", "Ann Lee Bo Zoë: Ann Lee+Bo+Zoë Ann Lee+Zoë", ""},
        {.text = "Zoë ; Ann Lee;Bo;\r\nZoë;Ann Lee;;",
         "Ann Lee Bo Zoë: Ann Lee+Bo+Zoë Ann Lee+Zoë",
         ""},
        {.text = "Zoë \"Ann Lee\" Bo\n\"Zoë\" \"Ann Lee\"\n",
         "Ann Lee Bo Zoë: Ann Lee+Bo+Zoë Ann Lee+Zoë",
         ""},
        {.text = "Zoë\u00A0,Ann Lee,Bo\n\u3000Zoë,\"Ann Lee\u00A0\"\n",
         "Ann Lee Bo Zoë: Ann Lee+Bo+Zoë Ann Lee+Zoë",
         ""},
        {.text = "Zoë\tAnn Lee\tBo\nZoë\tAnn Lee\t\n",
         "Ann Lee Bo Zoë: Ann Lee+Bo+Zoë Ann Lee+Zoë",
         ""}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(punctuation_inside_names_is_kept)
{
    static const reading cases[] = {
        {.text = "Lee, A;Ray, B\nLee, A;C;D\n", "C D Lee, A Ray, B: Lee, A+Ray, B C+D+Lee, A"},
        {.text = "\"a,b\",\"c\"\"d\",e\n\"x\ny\",e\n", "a,b c\"d e x\ny: a,b+c\"d+e e+x\ny"},
        {.text = "#ai,#ml,x\n# note\n#ml,#go\n", "#ai #go #ml x: #ai+#ml+x #go+#ml"},
        {.text = "\"x\ny\",e,f\re,f\r", "e f x\ny: e+f+x\ny e+f"},
        {.text = "e,f\r\"x\ny\",e,f\r", "e f x\ny: e+f e+f+x\ny"},
        {.text = "Room # 5,C#,b\nb,5\" disk\n", "5\" disk C# Room # 5 b: C#+Room # 5+b 5\" disk+b"},
        {.text = "a b c # note\nc a\n", "a b c: a+b+c a+c"},
        {.text = "\"'=1+1\",'x,b\nb,c\n", "'x =1+1 b c: 'x+=1+1+b b+c"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(vertices_go_by_value_or_else_by_name)
{
    static const reading cases[] = {
        {.text = "9000000000000,7,0\n-5,7\n", "-5 0 7 9000000000000: 0+7+9000000000000 -5+7", ""},
        {.text = "2000000000,123456789,99999999\n",
         "99999999 123456789 2000000000: 99999999+123456789+2000000000"},
        {.text = "10,9,8\n7,007\n", "007 10 7 8 9: 10+8+9 007+7", "such as '007' on line 2"},
        {.text = "1,2,99999999999999999999\n",
         "1 2 99999999999999999999: 1+2+99999999999999999999"},
        {.text = "1.0,1,v2\nv2,v3\n", "1 1.0 v2 v3: 1+1.0+v2 v2+v3"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(a_title_above_numbers_is_skipped_and_said)
{
    static const reading cases[] = {
        {.text = "members\n1,2,3\n10,3\n", "1 2 3 10: 1+2+3 3+10", "'members' was skipped"},
        {.text = "Groups, by year\n1 2 3\n10 3\n", "1 2 3 10: 1+2+3 3+10", "skipped"},
        {.text = "Export 2024,,\n,,\na,b,c\n1,2,3\n10,3,\n",
         "1 2 3 10: 1+2+3 3+10",
         "2 rows of title"},
        {.text = "node1,node2\n1,2\n2,3\n", "1 2 3: 1+2 2+3", "skipped"},
        {.text = "source,target\n1,2\n2,3\n", "1 2 3: 1+2 2+3", ""},
        {.text = "x,y\nb,a\n",
         "a b: a+b",
         "'x,y' was skipped",
         .with = {.header = HSBM_HEADER_PRESENT}},
        {.text = "x,y\n1,2\n", "1 2 x y: x+y 1+2", .with = {.header = HSBM_HEADER_ABSENT}},
        {.text = "1,x\n1,2,3\n", "!line 1: 'x' stands among numbers"},
        {.text = "1,x\n1,2,3\n", "1 2 3 x: 1+x 1+2+3", .with = {.format = HSBM_FORMAT_LIST}},
        {.text =
             "a,b,c\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n1\na\n",
         "1 a b c: a+b+c 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 a",
         .with = {.header = HSBM_HEADER_ABSENT}}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(a_table_is_not_taken_for_pairs)
{
    static const reading cases[] = {
        {.text = "order_id,product\n1,5\n1,6\n2,5\n",
         "!may be a header. For a table with a vertex and a hyperedge a row, name those columns "
         "with --vertex-column and --edge-column"},
        {.text = "order_id,product\n1,tea\n1,jam\n2,tea\n",
         "!may be a header. For a table with a vertex and a hyperedge a row, name those columns "
         "with --vertex-column and --edge-column"},
        {.text = "paper,author\np,Ann\np,Bo\n",
         "!may be a header. For a table with a vertex and a hyperedge a row, name those columns "
         "with --vertex-column and --edge-column"},
        {.text = "order,item\n1,item\n1,jam\n",
         "!may be a header. For a table with a vertex and a hyperedge a row, name those columns "
         "with --vertex-column and --edge-column"},
        {.text = "order_id,product,count\n1,5,1\n1,6,2\n",
         "!may be a header. For a table with a vertex and a hyperedge a row, name those columns "
         "with --vertex-column and --edge-column"},
        {.text = "order,item,shop\nx,tea,s\nx,jam,s\n",
         "!may be a header. For a table with a vertex and a hyperedge a row, name those columns "
         "with --vertex-column and --edge-column"},
        {.text = "member1,member2,member3\nAnn,Bo\nBo,Cy,Ann\n",
         "!may be a header. For a table with a vertex and a hyperedge a row, name those columns "
         "with --vertex-column and --edge-column"},
        {.text = "My sales\norder,item\nx,tea\nx,jam\n",
         "!line 2: 'order,item' may be a header below a title"},
        {.text = "0,1,2\n1,2,3.0\n2,4,\n", "!'0,1,2' may be a header"},
        {.text = "0,1,2\n1,2,3\n2,4\n", "0 1 2 3 4: 0+1+2 1+2+3 2+4", ""},
        {.text = "a,b\nb,c\n", "a b c: a+b b+c", "use --format incidence"},
        {.text = "My groups\na,b,c\nb,c\n", "!line 1: 'My groups' may be a header"},
        {.text = "a,b,c\nd,e,f\n", "a b c d e f: a+b+c d+e+f", ""},
        {.text = "a,b\nc,d\n",
         "a b c d: a+b c+d",
         "'a,b' was read as data",
         .with = {.format = HSBM_FORMAT_LIST}}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(what_is_unreadable_is_refused_with_its_line)
{
    static const reading cases[] = {
        {.text = "\377\3761", "!line 1: the text is UTF-16"},
        {.text = "a,b,c\na,Zo\353\n", "!line 2: 'Zo?' is not UTF-8"},
        {.text = "a,\355\240\200\n", "!not UTF-8"},
        {.text = "a,\300\200\n", "!not UTF-8"},
        {.text = "PK\003\004", "!zip archive"},
        {.text = "1,2\n3,\"4\n5,6\n", "!line 2: a quote is opened"},
        {.text = "1,2\n\n\"3\"4,5\n", "!line 3: text follows a closing quote"},
        {.text = "\"3\"4,5\n", "!line 1: text follows"},
        {.text = "1,2,3\n4,5\n6 7\n", "!line 3: '6 7' is not a number"},
        {.text = "[1, 2]\n[2, 3]\n", "!line 1: '[1' is not a number"},
        {.text = "1,2,3\n4,5,NA\n", "!line 2: 'NA' stands among numbers"},
        {.text = "{\n \"incidences\": []}", "!--format hif"},
        {.text = "%%MatrixMarket matrix\n1 1 1\n", "!--format mtx"},
        {.text = "1|2\n2|3\n", "!say what divides them with --separator"},
        {.text = "", "!it is empty"},
        {.text = "# a note\n\n", "!has only comments"},
        {.text = "1,2,3\n2,3\n4,1\nTotal,2\n", "!line 4: 'Total' stands among numbers"},
        {.text = "1,2,3\n#DIV/0!,3,4\n4,1\n", "!line 2: '#DIV/0!' stands among numbers"},
        {.text = "1,2,3\n#N/A,3,4\n4,1\n", "!line 2: '#N/A' stands among numbers"},
        {.text = "a,b,c\nb,NA\n", "NA a b c: a+b+c NA+b", "not as a gap"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

/* Writes the same random rows twice: with random padding, and with every number quoted, which keeps
 * them off the fast path. */
static void write_rows(FILE *padded, FILE *quoted, char separator, uint64_t *state)
{
    static const char *const BLANKS[] = {"", "", "", "", " ", "  "};
    static const char *const ENDS[] = {"\n", "\n", "\r\n", "\n\n"};
    for (int row = 0; row < 30; row++) {
        for (int left = fixture_random(state, 15); left >= 0; left--) {
            int32_t id = fixture_random(state, INT32_MAX) >> fixture_random(state, 31);
            id %= fixture_random(state, 20) ? 60000 : INT32_MAX;
            (void)fprintf(padded, "%s%d", BLANKS[fixture_random(state, 6)], id);
            (void)fputs(BLANKS[fixture_random(state, 5)], padded);
            (void)fprintf(quoted, "\"%d\"%c", id, left > 0 ? ',' : '\n');
            if (left > 0 || fixture_random(state, 4) == 0) {
                (void)fputc(separator, padded);
            }
        }
        (void)fputs(ENDS[fixture_random(state, 4)], padded);
    }
}

START_TEST(padded_numbers_read_as_quoted_ones)
{
    hsbm_context *context = fixture_context(1);
    for (uint64_t seed = 1; seed <= 200; seed++) {
        char *texts[2] = {NULL, NULL};
        char *shown[2];
        size_t sizes[2];
        FILE *streams[] = {open_memstream(&texts[0], &sizes[0]),
                           open_memstream(&texts[1], &sizes[1])};
        uint64_t state = seed;
        write_rows(streams[0], streams[1], ", ;\t"[seed % 4], &state);
        for (int i = 0; i < 2; i++) {
            (void)fclose(streams[i]);
            hsbm_dataset *dataset = parse_text(context, texts[i], (settings){0});
            shown[i] = show_dataset(context, dataset);
            hsbm_dataset_free(dataset);
            free(texts[i]);
        }
        ck_assert_msg(strcmp(shown[0], shown[1]) == 0, "seed %d", (int)seed);
        free(shown[0]);
        free(shown[1]);
    }
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "list",
        (const TTest *[]){mess_among_numbers_changes_nothing, mess_among_names_changes_nothing,
                          punctuation_inside_names_is_kept, vertices_go_by_value_or_else_by_name,
                          a_title_above_numbers_is_skipped_and_said, a_table_is_not_taken_for_pairs,
                          what_is_unreadable_is_refused_with_its_line,
                          padded_numbers_read_as_quoted_ones, NULL});
}
