#include "io/text/write_cells.h"

#include "io/text/first_rows.h"

hsbmi_cell_style hsbmi_choose_cell_style(const hsbm_io_options *options, const hsbm_output *output,
                                         char usual, bool has_header)
{
    hsbmi_cell_style style = {.separator = usual};
    if (options->separator) {
        style.separator = options->separator;
    } else if (hsbmi_has_extension(output->destination.path, ".csv")) {
        style.separator = ',';
    } else if (hsbmi_has_extension(output->destination.path, ".tsv")) {
        style.separator = '\t';
    }
    for (const char *byte = has_header ? "\"\n\r\t" : "\"\n\r\t,; "; *byte; byte++) {
        style.needs_quotes[(uint8_t)*byte] = true;
    }
    style.needs_quotes[(uint8_t)style.separator] = true;
    style.has_empty_name = !has_header || style.separator != ' ';
    /* A spreadsheet splits a CSV at the one or the other, and a reader prefers both to spaces. */
    if (style.separator != '\t') {
        style.needs_quotes[','] = style.needs_quotes[';'] = true;
    }
    return style;
}

/* True if a reader would trim an end of the text, or take its start for a comment or JSON. The
 * bytes 0xC2 and 0xEF may start a no-break space and a byte-order mark. */
static bool has_fragile_end(hsbmi_text text)
{
    const char *last = text.text + text.length - 1;
    switch ((uint8_t)text.text[0]) {
    case ' ':
    case '#':
    case '%':
    case '`':
    case '{':
    case 0xC2:
    case 0xEF:
        return true;
    default:
        return (text.length > 2 && memcmp(text.text, "// ", 3) == 0) || *last == ' ' ||
               (text.length > 1 && memcmp(last - 1, "\xC2\xA0", 2) == 0);
    }
}

void hsbmi_put_text_cell(hsbm_output *output, const hsbmi_cell_style *style, hsbmi_text text)
{
    char *at = hsbmi_room(output, 2 * text.length + 3);
    bool quoted = text.length == 0 || has_fragile_end(text);
    for (int64_t i = 0; i < text.length; i++) {
        quoted |= style->needs_quotes[(uint8_t)text.text[i]] ||
                  (text.text[i] == '#' && i > 0 && text.text[i - 1] == ' ');
        at[i] = text.text[i];
    }
    int64_t number = 0;
    bool integer = hsbmi_parse_integer(text.text, text.length, &number);
    quoted |= (!integer && hsbmi_parse_whole(text.text, text.length, &number)) ||
              hsbmi_marks_a_total(text.text, text.length);
    if (text.length == 0 && !style->has_empty_name) {
        hsbmi_output_end(
            output, hsbmi_fail(output->context, HSBM_ERROR_ARGUMENT,
                               "a table with spaces between its cells can't hold an empty name"));
    }
    bool guarded =
        hsbmi_looks_like_formula(text.text, text.length) && !integer &&
        (style->separator == ',' || style->separator == ';' || (quoted && text.text[0] == '\''));
    if (!quoted && !guarded) {
        output->at = at + text.length;
        return;
    }
    *at++ = '"';
    if (guarded) {
        *at++ = '\'';
    }
    for (int64_t i = 0; i < text.length; i++) {
        if (text.text[i] == '"') {
            *at++ = '"';
        }
        *at++ = text.text[i];
    }
    *at++ = '"';
    output->at = at;
}
