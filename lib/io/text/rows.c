/* A round cuts some text into pieces at line ends. Threads scan them, the calling thread enters the
 * new names, and threads copy the codes to their places. */
#include "io/text/rows.h"

#include "core/parallel.h"
#include "io/text/scan_piece.h"

enum {
    PIECE_BYTES = 1 << 16,
    PIECES_A_THREAD = 8,
    MOST_PIECES = 64,
    AHEAD = 8
};

typedef struct {
    const hsbmi_source *source;
    hsbmi_rows *rows;
    const char *at;
    int64_t first_piece_bytes; /* grows while a quoted field runs past the piece's end */
    hsbmi_piece pieces[MOST_PIECES];
    int32_t piece_count;
    hsbmi_arena scratch;
    hsbmi_piece room; /* its arrays serve all the pieces */
    int64_t room_fields;
    char *unescaped;
} reading;

void hsbmi_rows_start(const hsbmi_source *source, hsbmi_cursor start, int32_t width,
                      hsbmi_rows *rows)
{
    *rows = (hsbmi_rows){.start = start, .width = width, .field_limit = width};
    for (int32_t column = 0; column < HSBMI_MOST_COLUMNS; column++) {
        rows->fields[column] = column;
        rows->ids[column] = hsbmi_ids_start(source);
    }
}

/* A field takes at least two bytes, and the scan may write one place past the last. */
static int64_t most_fields(const hsbmi_piece *piece)
{
    return (piece->cursor.end - piece->begin) / 2 + 1;
}

static hsbm_status share_scratch(reading *job)
{
    int64_t width = job->rows->width ? job->rows->width : 1 + (job->rows->pick != NULL);
    int64_t fields = 0;
    for (int32_t i = 0; i < job->piece_count; i++) {
        fields += most_fields(&job->pieces[i]);
    }
    hsbmi_piece *room = &job->room;
    if (fields > job->room_fields) {
        job->room_fields = fields + fields / 8;
        hsbmi_arena_free(&job->scratch);
        room->codes = hsbmi_take(&job->scratch, job->room_fields * width, sizeof *room->codes);
        room->row_ends = hsbmi_take(&job->scratch, job->room_fields, sizeof *room->row_ends);
        room->pending = hsbmi_take(&job->scratch, job->room_fields, sizeof *room->pending);
        job->unescaped = hsbmi_take(&job->scratch, HSBMI_LONGEST_NAME, 1);
    }
    if (job->scratch.failed) {
        return hsbmi_fail_memory(job->source->context);
    }
    fields = 0;
    for (hsbmi_piece *piece = job->pieces; piece < job->pieces + job->piece_count; piece++) {
        piece->codes = room->codes + fields * width;
        piece->row_ends = room->row_ends + fields;
        piece->pending = room->pending + fields;
        fields += most_fields(piece);
    }
    return HSBM_OK;
}

static hsbm_status cut_pieces(reading *job)
{
    const char *end = job->rows->start.end;
    const char *at = job->at;
    int64_t wanted = (int64_t)PIECES_A_THREAD * job->source->context->threads;
    wanted = wanted < MOST_PIECES ? wanted : MOST_PIECES;
    for (job->piece_count = 0; at < end && at - job->at < wanted * PIECE_BYTES;) {
        int64_t size = job->piece_count == 0 ? job->first_piece_bytes : PIECE_BYTES;
        const char *last = end - at > size ? at + size : end - 1;
        const char *stop = (const char *)memchr(last, '\n', (size_t)(end - last)) + 1;
        if (stop - at > HSBMI_LONGEST_ROW + PIECE_BYTES) {
            return hsbmi_fail_limit(job->source, size > PIECE_BYTES ? at : last,
                                    "a row is over the limit of %d MiB, or a quote is never closed",
                                    HSBMI_LONGEST_ROW >> 20);
        }
        job->pieces[job->piece_count++] = (hsbmi_piece){
            .begin = at, .cursor = {.at = at, .end = stop, .dialect = job->rows->start.dialect}};
        at = stop;
    }
    return share_scratch(job);
}

static void scan_task(void *argument, hsbmi_task task)
{
    reading *job = argument;
    hsbmi_piece own = job->pieces[task.index];
    hsbmi_scan_piece(job->rows, &own);
    job->pieces[task.index] = own;
}

hsbmi_text hsbmi_copy_field(hsbmi_field field, char *room)
{
    int64_t length = 0;
    for (int64_t at = 0; at < field.length; at += field.escaped && field.text[at] == '"' ? 2 : 1) {
        room[length++] = field.text[at];
    }
    return (hsbmi_text){room, length};
}

hsbm_status hsbmi_encode_field(const hsbmi_source *source, hsbmi_ids *ids, hsbmi_field field,
                               char *room, int32_t *code)
{
    hsbmi_text text = {field.text, field.length};
    bool fits = field.length <= HSBMI_LONGEST_NAME;
    return hsbmi_encode(source, field.text, ids,
                        field.escaped && fits ? hsbmi_copy_field(field, room) : text, code);
}

static hsbm_status enter_names(reading *job, hsbmi_piece *piece)
{
    hsbmi_ids *ids = job->rows->ids;
    hsbm_status status = HSBM_OK;
    for (uint32_t i = 0; status == HSBM_OK && i < piece->pending_count; i++) {
        if (i + AHEAD < piece->pending_count) {
            const hsbmi_pending *soon = &piece->pending[i + AHEAD];
            hsbmi_prefetch_slot(&ids[soon->column].dictionary, soon->hash);
        }
        hsbmi_pending name = piece->pending[i];
        hsbmi_text text = {piece->begin + name.start, name.length};
        int32_t *code = &piece->codes[name.place];
        hsbmi_field field = {text.text, text.length, name.escaped};
        ids[name.column].verbatim |= piece->cursor.dialect.verbatim && hsbmi_is_quoted(field);
        status = name.escaped ? hsbmi_encode_field(job->source, &ids[name.column], field,
                                                   job->unescaped, code)
                              : hsbmi_encode_name(job->source, text.text, &ids[name.column], text,
                                                  name.hash, code);
    }
    return status;
}

static hsbm_status accept_piece(reading *job, hsbmi_piece *piece)
{
    hsbmi_rows *rows = job->rows;
    piece->first_code = rows->code_count;
    piece->first_row = rows->count;
    rows->code_count += piece->code_count;
    rows->count += piece->row_count;
    rows->comments += piece->cursor.comments;
    for (hsbmi_ids *ids = rows->ids; ids < rows->ids + HSBMI_MOST_COLUMNS; ids++) {
        ids->largest = piece->largest > ids->largest ? piece->largest : ids->largest;
    }
    job->at = piece->cursor.fault ? piece->cursor.row : piece->cursor.end;
    return enter_names(job, piece);
}

/* A cut inside a quoted field spoils the later pieces, so the next round starts at that row. */
static hsbm_status accept_pieces(reading *job)
{
    job->first_piece_bytes = PIECE_BYTES;
    for (int32_t i = 0; i < job->piece_count; i++) {
        const hsbmi_cursor *cursor = &job->pieces[i].cursor;
        hsbm_status status = accept_piece(job, &job->pieces[i]);
        if (status != HSBM_OK) {
            return status;
        }
        if (cursor->fault == HSBMI_FAULT_OPEN_QUOTE && cursor->end < job->rows->start.end) {
            job->first_piece_bytes = 2 * (cursor->end - cursor->row) + PIECE_BYTES;
            job->piece_count = i + 1;
        } else if (cursor->fault) {
            return hsbmi_fail_fault(job->source, cursor);
        }
    }
    return HSBM_OK;
}

/* Makes room for what the whole text is likely to need, so that the array seldom moves. Pages that
 * stay unused cost nothing. */
static void *reserve(const reading *job, void *block, int64_t *capacity, int64_t needed,
                     size_t size)
{
    const hsbmi_cursor *start = &job->rows->start;
    if (needed > *capacity && job->at > start->at && job->at < start->end) {
        double scale = (double)(start->end - start->at) / (double)(job->at - start->at);
        needed += (int64_t)(1.25 * (scale - 1) * (double)needed);
    }
    return hsbmi_grow(job->source->context, block, capacity, needed, size);
}

static hsbm_status make_room(reading *job)
{
    hsbmi_rows *rows = job->rows;
    int32_t *codes =
        reserve(job, rows->codes, &rows->code_capacity, rows->code_count, sizeof *codes);
    rows->codes = codes ? codes : rows->codes;
    int64_t *offsets = reserve(job, rows->offsets, &rows->offset_capacity,
                               rows->width ? 1 : rows->count + 1, sizeof *offsets);
    rows->offsets = offsets ? offsets : rows->offsets;
    if (!codes || !offsets) {
        return hsbmi_fail_memory(job->source->context);
    }
    offsets[0] = 0;
    return HSBM_OK;
}

static void copy_task(void *argument, hsbmi_task task)
{
    const reading *job = argument;
    const hsbmi_piece piece = job->pieces[task.index];
    memcpy(job->rows->codes + piece.first_code, piece.codes, piece.code_count * sizeof(int32_t));
    if (job->rows->width == 0) {
        int64_t *ends = job->rows->offsets + piece.first_row + 1;
        for (uint32_t row = 0; row < piece.row_count; row++) {
            ends[row] = piece.first_code + piece.row_ends[row];
        }
    }
}

static hsbm_status read_round(reading *job)
{
    hsbm_context *context = job->source->context;
    hsbm_status status = cut_pieces(job);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_parallel(context, job->piece_count, 1, scan_task, job);
    status = accept_pieces(job);
    status = status == HSBM_OK ? make_room(job) : status;
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_parallel(context, job->piece_count, 1, copy_task, job);
    return hsbmi_source_progress(job->source, job->at);
}

hsbm_status hsbmi_rows_read(const hsbmi_source *source, hsbmi_rows *rows)
{
    if (rows->start.fault) {
        return hsbmi_fail_fault(source, &rows->start);
    }
    reading job = {.source = source,
                   .rows = rows,
                   .at = rows->start.at,
                   .first_piece_bytes = PIECE_BYTES,
                   .scratch = {.context = source->context}};
    rows->comments = rows->start.comments;
    hsbm_status status = make_room(&job);
    while (status == HSBM_OK && job.at < rows->start.end) {
        status = read_round(&job);
    }
    hsbmi_arena_free(&job.scratch);
    return status;
}

void hsbmi_rows_free(hsbmi_rows *rows)
{
    for (int32_t column = 0; column < HSBMI_MOST_COLUMNS; column++) {
        hsbmi_ids_free(&rows->ids[column]);
    }
    hsbmi_free(rows->codes);
    hsbmi_free(rows->offsets);
    rows->codes = NULL;
    rows->offsets = NULL;
}

const char *hsbmi_find_row(const hsbmi_rows *rows, int64_t row)
{
    hsbmi_cursor cursor = rows->start;
    cursor.row = cursor.at;
    while (hsbmi_next_row(&cursor) && row-- > 0) {
    }
    return cursor.row;
}

void hsbmi_notice_comments(const hsbmi_source *source, const hsbmi_rows *rows)
{
    hsbmi_notice_count(source->notices, rows->comments, "comment line was", "comment lines were",
                       " skipped");
}
