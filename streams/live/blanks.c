#include "streams/live/blanks.h"

#include "pcpn/base/span.h"
#include "streams/json.h"

#include <math.h>

/* The name in the blank that starts here. Braces around anything but a word are no blank. */
static Span blank_at(const char *text)
{
    size_t length = *text == '{' ? strcspn(text + 1, "{} \"\n") : 0;
    return (Span){text + 1, length > 0 && text[length + 1] == '}' ? length : 0};
}

static size_t find_field(const EventType *type, Span name)
{
    size_t position = 0;
    while (position < type->fields.count &&
           !span_equal(name, span_of(type->fields.items[position].name)))
        position++;
    return position;
}

const char *blanks_find_unknown(Arena *arena, const char *text, const EventType *type)
{
    for (; *text; text++) {
        Span name = blank_at(text);
        if (name.length > 0 && !span_equal(name, span_of("@type")) &&
            find_field(type, name) == type->fields.count)
            return string_copy(arena, name.bytes, name.length);
    }
    return NULL;
}

static void put_text(Text *out, Span text, Surroundings surroundings)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        bool is_control = (unsigned char)c < ' ' || c == '\x7f';
        if (surroundings == IN_URL && !is_letter(c) && !is_digit(c) && c != '-' && c != '_')
            text_printf(out, "%%%02X", (unsigned char)c);
        else if (surroundings == IN_TOPIC && (is_control || strchr("/+#$", c)))
            text_append_char(out, '_');
        else if (is_control)
            text_append_char(out, ' ');
        else
            text_append_char(out, c);
    }
}

static void put_value(Text *out, FieldType type, const FieldValue *value, Surroundings surroundings)
{
    if (value->is_null)
        return;
    if (type == FIELD_STRING)
        put_text(out, (Span){value->string.bytes, value->string.length}, surroundings);
    else if (type == FIELD_BOOL)
        text_append(out, value->boolean ? "true" : "false");
    else if (type == FIELD_INT || type == FIELD_LONG)
        json_write_integer(out, value->integer);
    else if (!isfinite(value->real))
        text_append(out, isnan(value->real) ? "NaN" : value->real > 0 ? "Infinity" : "-Infinity");
    else if (type == FIELD_FLOAT)
        json_write_float(out, (float)value->real);
    else
        json_write_double(out, value->real);
}

const char *blanks_fill(Text *out, const char *text, const Event *event, Surroundings surroundings)
{
    text_truncate(out, 0);
    while (*text) {
        Span name = blank_at(text);
        if (name.length == 0) {
            text_append_char(out, *text++);
            continue;
        }
        size_t position = find_field(event->type, name);
        if (position < event->type->fields.count)
            put_value(out, event->type->fields.items[position].type, &event->fields[position],
                      surroundings);
        else if (span_equal(name, span_of("@type")))
            put_text(out, span_of(event->type->name), surroundings);
        text = span_end(name) + 1;
    }
    return text_string(out);
}
