/* From what the surveys find to a refusal that names the flags. */
#include "io/doubts.h"

#include <stdio.h>

static const char EXPORT[] =
    "which is not read; export its edges as a table with the header Source,Target";

hsbm_status hsbmi_doubt_opening(const hsbmi_source *source, const hsbmi_head *head)
{
    /* Blanks don't count. */
    static const struct {
        char opening[16], name[16], remedy[32];
    } formats[] = {{"%%MatrixMarket", "Matrix Market", "use --format mtx"},
                   {"{\"", "JSON", "for HIF, use --format hif"},
                   {"[{\"", "JSON", "for HIF, use --format hif"},
                   {"graph[", "GML", ""},
                   {"Creator\"", "GML", ""},
                   {"<?xml", "XML", ""},
                   {"<graphml", "GraphML", ""},
                   {"<gexf", "GEXF", ""},
                   {"<!DOCTYPE", "a web page", ""},
                   {"graph{", "DOT", ""},
                   {"digraph{", "DOT", ""},
                   {"digraphG{", "DOT", ""},
                   {"graphG{", "DOT", ""},
                   {"strictgraph", "DOT", ""},
                   {"strictdigraph", "DOT", ""},
                   {"*Vertices", "Pajek", ""},
                   {"*Network", "Pajek", ""},
                   {"@relation", "ARFF", ""},
                   {"dln=", "UCINET DL", ""}};
    const char *starts[] = {source->begin,
                            head->count > 0 ? head->rows[0].inside.row : source->begin};
    for (int start = 0; start < 2; start++) {
        char opening[sizeof formats->opening] = "";
        const char *at = starts[start];
        for (size_t i = 0; i < sizeof opening && *(at += strspn(at, " \t\r\n")); i++) {
            opening[i] = *at++;
        }
        for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
            bool overruled = !*formats[i].remedy && source->options->format == HSBM_FORMAT_LIST;
            if (!overruled &&
                hsbmi_is_word(opening, (int64_t)strlen(formats[i].opening), formats[i].opening)) {
                return hsbmi_fail_at(source, starts[start], "this is %s%s %s", formats[i].name,
                                     *formats[i].remedy ? ";" : ",",
                                     *formats[i].remedy ? formats[i].remedy : EXPORT);
            }
        }
    }
    return HSBM_OK;
}

typedef struct {
    const hsbmi_source *source;
    const hsbmi_head *head;
    const hsbmi_rows *rows;
    int32_t titles;   /* the rows that were skipped */
    int32_t suspects; /* the rows after those that may be titles or a header */
    hsbmi_survey survey;
} findings;

typedef struct {
    char text[400];
} flag_list;

static void add_flag(flag_list *flags, const char *name, int64_t column, const char *ending)
{
    size_t used = strlen(flags->text);
    (void)snprintf(flags->text + used, sizeof flags->text - used, " --%s-column %lld%s", name,
                   (long long)column + 1, ending);
}

/* The file's column that gave the members at this place. */
static int64_t column_at(const hsbmi_rows *rows, int64_t place)
{
    int64_t column = 0;
    while (rows->pick && (!hsbmi_is_picked(rows->pick, column) || place-- > 0)) {
        column++;
    }
    return rows->pick ? column : place;
}

static flag_list list_member_flags(const findings *found, int64_t odd)
{
    const hsbmi_survey *survey = &found->survey;
    flag_list flags = {""};
    int64_t named = survey->is_table && survey->width <= HSBMI_SURVEYED ? survey->width : odd + 1;
    for (int64_t place = 0; place < named && place < HSBMI_SURVEYED; place++) {
        if (survey->looks[place] == HSBMI_MEMBERS) {
            add_flag(&flags, "member", column_at(found->rows, place), "");
        }
    }
    if (named < survey->width) {
        add_flag(&flags, "member", column_at(found->rows, named), "-");
    }
    return flags;
}

static hsbm_status fail_column(const findings *found, const char *at, const char *header)
{
    static const char looks[][32] = {
        "", "a constant", "row numbers", "weights or counts", "times", "ids of another kind"};
    const hsbmi_survey *survey = &found->survey;
    int64_t odd = 0;
    for (int64_t place = HSBMI_SURVEYED; place >= 0; place--) {
        odd = survey->looks[place] != HSBMI_MEMBERS && survey->looks[odd] != HSBMI_WEIGHTS ? place
                                                                                           : odd;
    }
    hsbmi_look look = survey->looks[odd];
    char ways[640] = "";
    char which[32] = "the last field of each row";
    if (odd == HSBMI_SURVEYED) {
        (void)snprintf(ways, sizeof ways,
                       " If it is the hyperedge's weight, use --weight-column last%s.", header);
    } else {
        (void)snprintf(which, sizeof which, "column %lld",
                       (long long)column_at(found->rows, odd) + 1);
        flag_list members = list_member_flags(found, odd);
        flag_list weight = {""};
        if (look == HSBMI_WEIGHTS) {
            add_flag(&weight, "weight", column_at(found->rows, odd), " to weigh the rows by it");
        }
        if (survey->width - survey->odd_count >= 2) {
            (void)snprintf(ways, sizeof ways, " To leave it out, use%.400s%s%s%.60s.", members.text,
                           header, *weight.text ? ", and add" : "", weight.text);
        }
    }
    return hsbmi_fail_at(found->source, at,
                         "%s looks like %s, and not like members.%s For a vertex and a hyperedge a "
                         "row, name their columns with "
                         "--vertex-column and --edge-column; for a vertex and its traits, use "
                         "--format categories. If every field is a member, use --format list%s",
                         which, looks[look], ways, header);
}

static hsbm_status fail_columns(const findings *found)
{
    const char *at = hsbmi_find_row(found->rows, found->suspects);
    const char *header = found->suspects > 0 ? " --header yes" : "";
    if (!found->survey.repeats) {
        return fail_column(found, at, header);
    }
    return hsbmi_fail_at(found->source, at,
                         "the rows repeat their values, so this looks like a table of %s. Use "
                         "--format matrix for 0 and 1, or "
                         "--format categories for a vertex and its traits. If every field is a "
                         "member, use --format list%s",
                         found->survey.binary ? "0 and 1" : "categories", header);
}

static hsbm_status fail_header(const findings *found, int32_t row)
{
    const char *at = found->head->rows[row].inside.row;
    hsbmi_excerpt line = hsbmi_show_line(found->source, at);
    if (row > 0 && found->titles == 0) {
        return hsbmi_fail_at(found->source, at,
                             "'%s' may be a header below a title. For a table, name the columns "
                             "with --vertex-column and --edge-column, "
                             "or with --member-column. For a hyperedge a row, remove these rows, "
                             "or use --header no to keep them",
                             line.text);
    }
    return hsbmi_fail_at(found->source, at,
                         "'%s' may be a header. For a table with a vertex and a hyperedge a row, "
                         "name those columns with "
                         "--vertex-column and --edge-column. For a hyperedge a row, use --header "
                         "yes to skip this row, or --header no to "
                         "keep it; --member-column and --split pick the members. For a vertex and "
                         "its traits, use --format categories",
                         line.text);
}

static hsbm_status fail_counts(const findings *found)
{
    const char *at = hsbmi_find_row(found->rows, 0);
    return hsbmi_fail_at(
        found->source, at,
        "'%s' counts what is below it, as the header of an hMETIS, PaToH or METIS file does. For "
        "hMETIS, use --format hgr. "
        "If each other row is a hyperedge, as in PaToH with no weights, use --header yes, or "
        "--header no to keep this one too. "
        "A METIS graph's rows are neighbours, and are not read: export its edges as pairs",
        hsbmi_show_line(found->source, at).text);
}

/* Counts the first rows that may be titles, of one field, and a header. */
static hsbm_status count_suspects(findings *found, const hsbm_names *vertices)
{
    const hsbmi_head *head = found->head;
    found->suspects = hsbmi_count_words_above_numbers(head);
    bool apart = true;
    hsbm_status status = HSBM_OK;
    for (int32_t row = 0; status == HSBM_OK && apart && row == found->suspects && row < head->count;
         row++) {
        const hsbmi_head_row *first = &head->rows[row];
        bool is_data = found->rows->pick ? first->integers > 0
                                         : first->integers > 0 && !hsbmi_counts_members(first);
        apart = false;
        status = is_data ? HSBM_OK
                         : hsbmi_row_stands_apart(found->source->context, found->rows, row,
                                                  vertices, &apart);
        found->suspects += apart;
        apart &= first->filled == 1;
    }
    return status;
}

/* Headings that don't just count the members say that their columns differ. Only shared names show
 * that they don't, since any two columns of numbers overlap. */
static bool is_headed_table(const findings *found, const hsbm_names *vertices)
{
    const hsbmi_head_row *header = &found->head->rows[found->titles - 1];
    bool has_lead = found->rows->pick && found->rows->pick->lead != HSBMI_NO_FIELD;
    return found->survey.is_table && header->filled >= 2 && header->filled == found->survey.width &&
           !has_lead && !hsbmi_counts_members(header) &&
           (hsbmi_names_are_integers(vertices) || found->survey.has_lone_column);
}

/* pandas heads its columns 0,1,2 and pads the short rows. Unpadded, that is just a hyperedge. */
static bool numbers_padded_columns(const hsbmi_head *head)
{
    const hsbmi_head_row *first = head->rows;
    bool pads = false;
    for (const hsbmi_head_row *row = first + 1; row < first + head->count; row++) {
        if (row->cells != first->width) {
            return false;
        }
        pads |= row->width < row->cells;
    }
    hsbmi_field corner = pads ? hsbmi_head_field(first, 0) : (hsbmi_field){"", 0, false};
    return hsbmi_is_word(corner.text, corner.length, "0") && hsbmi_counts_members(first);
}

static hsbm_status doubt_shape(findings *found, const hsbm_names *vertices)
{
    const hsbmi_source *source = found->source;
    const hsbmi_rows *rows = found->rows;
    char separator = rows->start.dialect.separator;
    bool guesses = source->options->header == HSBM_HEADER_AUTO;
    bool is_bare = found->titles == 0 && !rows->pick;
    bool are_named = rows->pick && (rows->pick->marks || *rows->pick->split);
    hsbm_status status = HSBM_OK;
    if (guesses && found->titles == 0 && !hsbmi_names_are_integers(vertices)) {
        status = count_suspects(found, vertices);
    }
    if (status == HSBM_OK && !are_named) {
        status = hsbmi_survey_columns(source->context, rows, found->suspects, vertices,
                                      is_bare && separator == ',', &found->survey);
    }
    if (status != HSBM_OK) {
        return status;
    }
    if (guesses && is_bare && numbers_padded_columns(found->head)) {
        return fail_header(found, 0);
    }
    if (guesses && is_bare && !found->survey.is_trusted &&
        hsbmi_first_row_counts(rows, vertices, separator == ' ' || separator == '\t')) {
        return fail_counts(found);
    }
    bool is_pair = found->survey.width == 2 && !found->survey.repeats;
    /* Of two columns, --header says that they are a list. */
    if (found->survey.odd_count > 0 && !(is_pair && (found->suspects > 0 || !guesses))) {
        return fail_columns(found);
    }
    if (found->suspects > 0) {
        return fail_header(found, found->suspects - 1);
    }
    return guesses && found->titles > 0 && !are_named && is_headed_table(found, vertices)
               ? fail_header(found, found->titles - 1)
               : HSBM_OK;
}

hsbm_status hsbmi_doubt_list(const hsbmi_source *source, const hsbmi_head *head, int32_t titles,
                             const hsbmi_rows *rows, const hsbm_names *vertices)
{
    findings found = {.source = source, .head = head, .rows = rows, .titles = titles};
    bool is_told = source->options->format == HSBM_FORMAT_LIST;
    bool one_field = rows->count > 0 && rows->code_count == rows->count;
    if (one_field && rows->count > 1 && !is_told && !source->options->separator &&
        !hsbmi_names_are_integers(vertices)) {
        return hsbmi_fail_at(
            source, NULL,
            "no row has two members; say what divides them with --separator or --split, "
            "or use --format list if each is alone");
    }
    hsbm_status status = is_told ? HSBM_OK : doubt_shape(&found, vertices);
    if (status == HSBM_OK && is_told && titles == 0 &&
        source->options->header == HSBM_HEADER_AUTO && !hsbmi_names_are_integers(vertices)) {
        status = count_suspects(&found, vertices);
    }
    if (status == HSBM_OK && found.suspects > 0) {
        hsbmi_notice_kept_row(source, head->rows[0].inside.row);
    }
    if (one_field) {
        hsbmi_notice(source->notices, "no row has two fields; --separator sets what divides them");
    } else if (!is_told && !rows->pick && rows->count > 1 && found.survey.width == 2 &&
               rows->code_count == 2 * rows->count) {
        hsbmi_notice(source->notices, "every row was read as a pair of vertices; if it is a vertex "
                                      "and a hyperedge, use --format incidence");
    }
    /* A bracket or a second separator says more than the columns that it spoils. */
    hsbm_status words =
        status == HSBM_OK || status == HSBM_ERROR_FORMAT
            ? hsbmi_doubt_words(source, rows, vertices, is_told || found.suspects > 0)
            : HSBM_OK;
    return words != HSBM_OK ? words : status;
}
