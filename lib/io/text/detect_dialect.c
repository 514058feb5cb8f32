/* Telling the separator from the first rows of a file. */
#include "io/text/fields.h"
#include "io/text/number.h"

/* In order of precedence: a name often holds a comma, seldom a semicolon and hardly ever a tab. */
static const char SEPARATORS[] = "\t;, ";

enum {
    TAB,
    SEMICOLON,
    COMMA,
    SPACE,
    KINDS,
    SAMPLE_LINES = 200,
    SAMPLE_BYTES = 16 << 20
};

typedef struct {
    int lines;
    int holding[KINDS];  /* lines in which the separator occurs outside quotes */
    int dividing[KINDS]; /* those in which it stands between two fields */
} tally;

typedef struct {
    unsigned holding, dividing;
    bool numeric, has_hash_word;
} line_facts;

static bool is_hash_word(const char *at)
{
    return at[0] == '#' && (uint8_t)at[1] >= 'A';
}

/* Of a run of separators between two fields, blanks count only if there is nothing else. */
static unsigned strongest(unsigned run)
{
    unsigned marks = run & (1U << SEMICOLON | 1U << COMMA);
    if (marks) {
        return marks;
    }
    return run & 1U << TAB ? 1U << TAB : run;
}

static const char *skip_quoted(const char *at, const char *end, line_facts *facts)
{
    for (at++; at < end && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1) {
        facts->numeric &= hsbmi_is_digit(*at);
    }
    return at < end - 1 ? at : end - 2;
}

/* What splits a cell also separates cells only if it stands beside a quoted one. */
static bool is_inside_cell(const char *at, const char *begin, const char *split)
{
    return *split && (*at == ' ' || strchr(split, *at)) && at[1] != '"' &&
           (at == begin || at[-1] != '"');
}

/* Gives the start of the next line. */
static const char *examine_line(const char *at, const char *end, const char *split,
                                line_facts *facts)
{
    const char *begin = at;
    *facts = (line_facts){.numeric = true};
    unsigned run = 0;
    bool started = false;
    for (; *at != '\n'; at++) {
        const char *separator = *at ? strchr(SEPARATORS, *at) : NULL;
        if (separator && is_inside_cell(at, begin, split)) {
            continue;
        }
        if (separator || *at == '\r') {
            run |= separator ? 1U << (separator - SEPARATORS) : 0;
            facts->holding |= run;
            continue;
        }
        if (*at == '#' && facts->numeric && started && strongest(run) == 1U << SPACE) {
            return (const char *)memchr(at, '\n', (size_t)(end - at)) + 1;
        }
        facts->dividing |= started ? strongest(run) : 0;
        facts->has_hash_word |= started && run && is_hash_word(at);
        if (*at == '"' && (run || !started)) {
            at = skip_quoted(at, end, facts);
        } else {
            facts->numeric &= hsbmi_is_digit(*at) || *at == '-' || *at == '.';
        }
        started = true;
        run = 0;
    }
    return at + 1;
}

static void count_line(tally *votes, const line_facts *facts)
{
    votes->lines++;
    for (int kind = 0; kind < KINDS; kind++) {
        votes->holding[kind] += (int)(facts->holding >> kind & 1);
        votes->dividing[kind] += (int)(facts->dividing >> kind & 1);
    }
}

static char elect(const tally *votes, bool numeric)
{
    int best = COMMA;
    for (int kind = SEMICOLON; kind >= TAB; kind--) {
        int lead = votes->holding[kind] - votes->holding[best];
        bool ahead = lead > 0 || (lead == 0 && votes->dividing[kind] >= votes->dividing[best]);
        bool divides = votes->dividing[kind] > 0 || (kind != TAB && votes->dividing[best] == 0);
        best = ahead && divides ? kind : best;
    }
    /* Names hold spaces, so even a minority of lines with another separator decides. */
    bool wins = votes->holding[best] > 0 && 20 * votes->holding[best] >= votes->dividing[SPACE];
    /* Numbers hold none, so there tabs among spaces are only more blanks. */
    wins &= !(numeric && best == TAB && votes->dividing[SPACE] > 0);
    return SEPARATORS[wins ? best : SPACE];
}

/* The separator in the header of a table that we wrote, or 0. */
static char own_separator(const char *begin)
{
    size_t length = strlen("vertex");
    if (strncmp(begin, "vertex", length) != 0 || !begin[length] ||
        !strchr("\t;, |:", begin[length])) {
        return 0;
    }
    const char *next = begin + length + 1;
    bool own = strncmp(next, "hyperedge", strlen("hyperedge")) == 0 ||
               strncmp(next, "block", strlen("block")) == 0;
    return (char)(own ? begin[length] : 0);
}

hsbmi_dialect hsbmi_detect_dialect(const hsbmi_source *source)
{
    tally all = {0};
    tally numeric = {0};
    int leading_hashes = 0;
    bool inner_hashes = false;
    hsbmi_cursor cursor =
        hsbmi_cursor_over(source, (hsbmi_dialect){.separator = '\n', .hash_names = true});
    while (all.lines < SAMPLE_LINES && cursor.at - source->begin < SAMPLE_BYTES &&
           hsbmi_next_row(&cursor)) {
        line_facts facts;
        cursor.at = examine_line(cursor.row, cursor.end, source->options->split, &facts);
        cursor.in_row = false;
        leading_hashes += is_hash_word(cursor.row);
        inner_hashes |= facts.has_hash_word;
        if (facts.holding && (*cursor.row != '#' || facts.has_hash_word)) {
            count_line(&all, &facts);
            if (facts.numeric) {
                count_line(&numeric, &facts);
            }
        } else if (facts.dividing & ~(1U << SPACE) && leading_hashes > 2) {
            count_line(&all, &facts);
        }
    }
    /* Among rows of numbers, the punctuation of a title has no say. */
    bool mostly_numeric = numeric.lines > 0 && 2 * numeric.lines >= all.lines;
    hsbmi_dialect dialect = {
        .separator = elect(mostly_numeric ? &numeric : &all, mostly_numeric),
        .hash_names = !mostly_numeric &&
                      (inner_hashes || (leading_hashes > 2 && 4 * leading_hashes > all.lines))};
    char own = own_separator(source->begin);
    if (source->options->separator || own) {
        dialect.separator = (char)(source->options->separator ? source->options->separator : own);
    } else if (*source->options->split && dialect.separator == ' ' && all.dividing[SPACE] == 0) {
        dialect.separator = '\t';
    }
    /* Between spaces, "" is the only way to leave a table's cell empty. */
    dialect.verbatim = own || hsbmi_is_declared_list(source);
    dialect.has_empty_name = dialect.verbatim && own != ' ';
    return dialect;
}
