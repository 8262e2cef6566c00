/* Whatever depends only on an event's type, such as its JSON keys, is prepared once. Room is
 * made for a whole line, and again at each string, so that the pieces are put without a check. */
#include "streams/event_writer.h"

#include "pcpn/base/table.h"
#include "pcpn/base/text_room.h"
#include "streams/csv.h"
#include "streams/digits.h"
#include "streams/json.h"
#include "streams/unicode.h"
#include "streams/words.h"

#include <math.h>

/* One long value must not push the rest of every later line off the screen. */
enum { PADDED_WIDTH_LIMIT = 24 };

/* Prepared text is copied in pieces of one size, which takes no call. */
enum { PIECE_SIZE = 16 };

typedef struct FieldLayout {
    Text lead;    /* what goes before the value */
    size_t width; /* text: of the widest value so far */
    size_t
        field; /* JSON: which comes at this position, since those of one object must be together */
} FieldLayout;

typedef struct TypeLayout {
    bool is_chosen;
    size_t room; /* enough for a line without its strings */
    Text lead;   /* what goes after the time */
    Text tail;   /* JSON: what closes the objects */
    FieldLayout *fields;
    size_t *field_in_column; /* CSV: a field's position plus one, or 0 */
} TypeLayout;

struct EventWriter {
    EventFormat format;
    const EventTypes *types;
    TypeLayout *layouts;
    size_t column_count; /* CSV: after the time and the type */
    size_t time_width;   /* text: of the widest time so far */
    TimeWriter times;    /* text */
    bool has_written;
    Text *out;
};

static void pad(Text *out, size_t width, size_t wanted)
{
    for (; width < wanted; width++)
        text_append_char(out, ' ');
}

/* Preparing */

static void prepare_text(const EventWriter *writer)
{
    size_t widest = 0;
    for (size_t t = 0; t < writer->types->count; t++) {
        size_t width = utf8_count(span_of(writer->types->items[t].name));
        if (writer->layouts[t].is_chosen && width > widest)
            widest = width;
    }
    for (size_t t = 0; t < writer->types->count; t++) {
        const EventType *type = &writer->types->items[t];
        TypeLayout *layout = &writer->layouts[t];
        text_printf(&layout->lead, "  %s", type->name);
        if (type->fields.count > 0)
            pad(&layout->lead, utf8_count(span_of(type->name)), widest);
        for (size_t f = 0; f < type->fields.count; f++)
            text_printf(&layout->fields[f].lead, "  %s = ", type->fields.items[f].name);
    }
}

/* The length of the path of the innermost object that holds both, with its dot. */
static size_t shared_path(const EventField *a, const EventField *b)
{
    size_t shared = 0;
    for (size_t i = 0; a->is_nested && b->is_nested && a->name[i] && a->name[i] == b->name[i]; i++)
        if (a->name[i] == '.')
            shared = i + 1;
    return shared;
}

/* Each field goes after the last of its closest relatives. */
static void gather_relatives(const EventType *type, FieldLayout *order)
{
    const EventField *fields = type->fields.items;
    for (size_t f = 0; f < type->fields.count; f++) {
        size_t position = f, closest = 0;
        for (size_t i = f; fields[f].is_nested && i > 0; i--) {
            size_t shared = shared_path(&fields[order[i - 1].field], &fields[f]);
            position = shared > closest ? i : position;
            closest = shared > closest ? shared : closest;
        }
        for (size_t i = f; i > position; i--)
            order[i].field = order[i - 1].field;
        order[position].field = f;
    }
}

static void close_objects(Text *out, const EventField *field, size_t shared)
{
    for (const char *c = field->name + shared; field->is_nested && *c; c++)
        if (*c == '.')
            text_append_char(out, '}');
}

static void open_objects(Text *out, const EventField *field, size_t shared)
{
    const char *name = field->name + shared;
    for (const char *dot; field->is_nested && (dot = strchr(name, '.')); name = dot + 1) {
        json_write_bytes(out, name, (size_t)(dot - name));
        text_append(out, ":{");
    }
    json_write_string(out, name);
    text_append_char(out, ':');
}

static void prepare_json(const EventWriter *writer)
{
    for (size_t t = 0; t < writer->types->count; t++) {
        const EventType *type = &writer->types->items[t];
        TypeLayout *layout = &writer->layouts[t];
        text_append(&layout->lead, ",\"@type\":");
        json_write_string(&layout->lead, type->name);
        gather_relatives(type, layout->fields);
        const EventField *previous = &(const EventField){.name = ""};
        for (FieldLayout *at = layout->fields; at < layout->fields + type->fields.count; at++) {
            const EventField *field = &type->fields.items[at->field];
            close_objects(&at->lead, previous, shared_path(previous, field));
            text_append_char(&at->lead, ',');
            open_objects(&at->lead, field, shared_path(previous, field));
            previous = field;
        }
        close_objects(&layout->tail, previous, 0);
        text_append(&layout->tail, writer->format == EVENTS_AS_JSON ? "}" : "}\n");
    }
}

/* Fields of one name share a column. */
static void prepare_csv(Arena *arena, EventWriter *writer)
{
    Table columns = {0};
    text_append(writer->out, "@time,@type");
    for (size_t t = 0; t < writer->types->count; t++) {
        vec_each (field, &writer->types->items[t].fields) {
            if (!writer->layouts[t].is_chosen || table_get(&columns, field->name))
                continue;
            table_put(arena, &columns, field->name,
                      arena_copy(arena, &writer->column_count, sizeof(size_t)));
            writer->column_count++;
            text_append_char(writer->out, ',');
            csv_write_string(writer->out, field->name);
        }
    }
    text_append_char(writer->out, '\n');
    for (size_t t = 0; t < writer->types->count; t++) {
        const EventType *type = &writer->types->items[t];
        TypeLayout *layout = &writer->layouts[t];
        if (!layout->is_chosen)
            continue;
        text_append_char(&layout->lead, ',');
        csv_write_string(&layout->lead, type->name);
        layout->field_in_column = NEW_ARRAY(arena, size_t, writer->column_count);
        for (size_t f = 0; f < type->fields.count; f++) {
            const size_t *column = table_get(&columns, type->fields.items[f].name);
            layout->field_in_column[*column] = f + 1;
        }
    }
}

static size_t round_to_pieces(Text *text)
{
    memset(text_room(text, PIECE_SIZE), 0, PIECE_SIZE);
    return text->length + PIECE_SIZE;
}

static void measure_room(const EventWriter *writer, TypeLayout *layout, size_t field_count)
{
    enum { VALUE_ROOM = DIGITS_ROOM + TIME_ROOM };
    layout->room = VALUE_ROOM + round_to_pieces(&layout->lead) + round_to_pieces(&layout->tail) +
                   writer->column_count;
    for (size_t f = 0; f < field_count; f++)
        layout->room += round_to_pieces(&layout->fields[f].lead) + VALUE_ROOM;
}

EventWriter *event_writer_open(Arena *arena, EventFormat format, const EventTypes *types,
                               const bool *chosen, Text *out)
{
    EventWriter *writer = NEW(arena, EventWriter);
    *writer =
        (EventWriter){.format = format, .types = types, .times.zone = types->zone, .out = out};
    writer->layouts = NEW_ARRAY(arena, TypeLayout, types->count);
    for (size_t t = 0; t < types->count; t++) {
        TypeLayout *layout = &writer->layouts[t];
        layout->is_chosen = chosen ? chosen[t] : types->items[t].is_output;
        layout->lead.arena = layout->tail.arena = arena;
        layout->fields = NEW_ARRAY(arena, FieldLayout, types->items[t].fields.count);
        for (size_t f = 0; f < types->items[t].fields.count; f++)
            layout->fields[f].lead.arena = arena;
    }
    if (format == EVENTS_AS_TEXT)
        prepare_text(writer);
    else if (format == EVENTS_AS_CSV)
        prepare_csv(arena, writer);
    else
        prepare_json(writer);
    for (size_t t = 0; t < types->count; t++)
        measure_room(writer, &writer->layouts[t], types->items[t].fields.count);
    if (format == EVENTS_AS_JSON)
        text_append_char(out, '[');
    return writer;
}

/* Writing */

static inline char *put_prepared(char *out, const Text *text)
{
    const char *bytes = text->bytes;
    size_t length = text->length, i = 0;
    do
        memcpy(out + i, bytes + i, PIECE_SIZE);
    while ((i += PIECE_SIZE) < length);
    return out + length;
}

/* Anything but a string. */
static inline char *put_value(char *out, FieldType type, const FieldValue *value)
{
    if (value->is_null)
        return stpcpy(out, "null");
    if (type == FIELD_DOUBLE)
        return digits_put_double(out, value->real);
    if (type == FIELD_FLOAT)
        return digits_put_float(out, (float)value->real);
    if (type == FIELD_BOOL)
        return value->boolean ? stpcpy(out, "true") : stpcpy(out, "false");
    return digits_put_integer(out, value->integer);
}

/* The text may move. */
static inline char *put_string(Text *text, char *out, const TypeLayout *layout,
                               const FieldValue *value)
{
    text_end_at(text, out);
    out = text_room(text, layout->room + json_string_room(value->string.length));
    return json_put_bytes(out, value->string.bytes, value->string.length);
}

static bool is_string(FieldType type, const FieldValue *value)
{
    return type == FIELD_STRING && !value->is_null;
}

/* A stream cannot be measured ahead, so a column widens when a wider value comes. */
static char *align(char *out, size_t width, size_t limit, size_t *widest)
{
    if (width > *widest && width <= limit)
        *widest = width;
    memset(out, ' ', TIME_ROOM);
    return width < *widest ? out + (*widest - width) : out;
}

static char *put_text(EventWriter *writer, char *out, const TypeLayout *layout, const Event *event)
{
    Text *text = writer->out;
    char *end = time_put(&writer->times, out, event->time);
    out = put_prepared(align(end, (size_t)(end - out), TIME_ROOM, &writer->time_width),
                       &layout->lead);
    for (size_t f = 0, count = event->type->fields.count; f < count; f++) {
        FieldType type = event->type->fields.items[f].type;
        const FieldValue *value = &event->fields[f];
        out = put_prepared(out, &layout->fields[f].lead);
        size_t start = (size_t)(out - text->bytes);
        out = is_string(type, value) ? put_string(text, out, layout, value)
                                     : put_value(out, type, value);
        if (f + 1 < count)
            out = align(out, utf8_count(span_between(text->bytes + start, out)), PADDED_WIDTH_LIMIT,
                        &layout->fields[f].width);
    }
    *out = '\n';
    return out + 1;
}

/* JSON has no such numbers, so they go in quotes. */
static bool is_non_finite(FieldType type, const FieldValue *value)
{
    return !value->is_null &&
           (type == FIELD_DOUBLE ? !isfinite(value->real)
                                 : type == FIELD_FLOAT && !isfinite((float)value->real));
}

static char *put_json(const EventWriter *writer, char *out, const TypeLayout *layout,
                      const Event *event)
{
    if (writer->format == EVENTS_AS_JSON)
        out = stpcpy(out, writer->has_written ? ",\n" : "\n");
    static const char start[] = "{\"@time\":";
    memcpy(out, start, sizeof start);
    out = put_prepared(digits_put_integer(out + strlen(start), event->time), &layout->lead);
    const FieldLayout *end = layout->fields + event->type->fields.count;
    for (const FieldLayout *at = layout->fields; at < end; at++) {
        FieldType type = event->type->fields.items[at->field].type;
        const FieldValue *value = &event->fields[at->field];
        out = put_prepared(out, &at->lead);
        if (is_string(type, value)) {
            out = put_string(writer->out, out, layout, value);
        } else if (is_non_finite(type, value)) {
            *out = '"';
            out = put_value(out + 1, type, value);
            *out++ = '"';
        } else {
            out = put_value(out, type, value);
        }
    }
    return put_prepared(out, &layout->tail);
}

static char *put_csv(const EventWriter *writer, char *out, const TypeLayout *layout,
                     const Event *event)
{
    out = put_prepared(digits_put_integer(out, event->time), &layout->lead);
    for (size_t column = 0; column < writer->column_count; column++) {
        *out++ = ',';
        size_t position = layout->field_in_column[column];
        if (position == 0 || event->fields[position - 1].is_null)
            continue;
        const FieldValue *value = &event->fields[position - 1];
        FieldType type = event->type->fields.items[position - 1].type;
        if (type == FIELD_STRING) {
            text_end_at(writer->out, out);
            csv_write_bytes(writer->out, value->string.bytes, value->string.length);
            out = text_room(writer->out, layout->room);
        } else {
            out = put_value(out, type, value);
        }
    }
    *out = '\n';
    return out + 1;
}

void event_writer_put(EventWriter *writer, const Event *event)
{
    const TypeLayout *layout = &writer->layouts[event->type - writer->types->items];
    if (!layout->is_chosen)
        return;
    char *out = text_room(writer->out, layout->room);
    if (writer->format == EVENTS_AS_TEXT)
        out = put_text(writer, out, layout, event);
    else if (writer->format == EVENTS_AS_CSV)
        out = put_csv(writer, out, layout, event);
    else
        out = put_json(writer, out, layout, event);
    text_end_at(writer->out, out);
    writer->has_written = true;
}

void event_writer_move_clock(EventWriter *writer, int64_t time)
{
    text_printf(writer->out, "{\"@time\":%lld}\n", (long long)time);
}

void event_writer_finish(EventWriter *writer)
{
    if (writer->format == EVENTS_AS_JSON)
        text_append(writer->out, writer->has_written ? "\n]\n" : "]\n");
}
