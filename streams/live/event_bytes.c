#include "streams/live/event_bytes.h"

#include "pcpn/base/table.h"
#include "streams/stamp.h"

EventCodec event_codec(Arena *arena, const EventTypes *types)
{
    EventCodec codec = {types,
                        .fields = NEW_ARRAY(arena, FieldValue, event_types_most_fields(types))};
    vec_each (type, types)
        vec_push(arena, &codec.numbered, type);
    return codec;
}

/* Types */

static const char *const FIELD_TYPES[] = {
    [FIELD_BOOL] = "bool",   [FIELD_INT] = "int",       [FIELD_LONG] = "long",
    [FIELD_FLOAT] = "float", [FIELD_DOUBLE] = "double", [FIELD_STRING] = "string",
};

void event_codec_save(const EventCodec *codec, Text *out)
{
    vec_each (type, codec->types) {
        bytes_put_string(out, type->name);
        bytes_put_word(out, type->fields.count);
        vec_each (field, &type->fields) {
            bytes_put_string(out, field->name);
            bytes_put_string(out, FIELD_TYPES[field->type]);
        }
    }
}

/* Whether a saved field is this one, or this one before it was widened. The field may be NULL. */
static bool take_field(ByteReader *in, Arena *arena, const EventField *field)
{
    const char *name = bytes_take_string(in, arena), *type = bytes_take_string(in, arena);
    return field && name && type && string_equal(name, field->name) &&
           (string_equal(type, FIELD_TYPES[field->type]) ||
            (field->type == FIELD_LONG && string_equal(type, FIELD_TYPES[FIELD_INT])));
}

EventCodec event_codec_restore(Arena *arena, const EventTypes *types, ByteReader *in)
{
    EventCodec codec = event_codec(arena, types);
    Table by_name = {0};
    vec_each (type, types)
        table_put(arena, &by_name, type->name, type);
    codec.numbered.count = 0;
    while (in->left > 0 && !in->is_broken) {
        const char *name = bytes_take_string(in, arena);
        const EventType *type = name ? table_get(&by_name, name) : NULL;
        uint64_t count = bytes_take_word(in);
        bool fits = type && type->fields.count == count;
        for (uint64_t i = 0; i < count && !in->is_broken; i++)
            fits = take_field(in, arena, fits ? &type->fields.items[i] : NULL);
        vec_push(arena, &codec.numbered, fits ? type : NULL);
    }
    return codec;
}

/* Events */

static void put_value(Text *out, FieldType type, const FieldValue *value)
{
    bytes_put_word(out, value->is_null);
    if (value->is_null)
        return;
    if (type == FIELD_STRING)
        bytes_put_span(out, (ByteReader){value->string.bytes, value->string.length, false});
    else if (type == FIELD_DOUBLE || type == FIELD_FLOAT)
        bytes_put_real(out, value->real);
    else
        bytes_put_word(out, type == FIELD_BOOL ? value->boolean : (uint64_t)value->integer);
}

void event_put_bytes(const EventCodec *codec, Text *out, const Event *event)
{
    bytes_put_word(out, (uint64_t)event->time);
    bytes_put_word(out, (uint64_t)(event->type - codec->types->items));
    const FieldValue *value = event->fields;
    vec_each (field, &event->type->fields)
        put_value(out, field->type, value++);
}

static FieldValue take_value(ByteReader *in, FieldType type)
{
    if (bytes_take_up_to(in, 1))
        return (FieldValue){.is_null = true};
    if (type == FIELD_BOOL)
        return (FieldValue){.boolean = bytes_take_up_to(in, 1)};
    if (type == FIELD_DOUBLE || type == FIELD_FLOAT)
        return (FieldValue){.real = bytes_take_real(in)};
    if (type != FIELD_STRING)
        return (FieldValue){.integer = (int64_t)bytes_take_word(in)};
    ByteReader bytes = bytes_take_span(in);
    return (FieldValue){.string = {bytes.next, bytes.left}};
}

Event event_take_bytes(const EventCodec *codec, ByteReader *in)
{
    Event event = {time_take_bytes(in), .fields = codec->fields};
    uint64_t number = bytes_take_word(in);
    in->is_broken |= number >= codec->numbered.count || !codec->numbered.items[number];
    if (in->is_broken)
        return event;
    const EventType *type = codec->numbered.items[number];
    for (size_t i = 0; i < type->fields.count; i++)
        codec->fields[i] = take_value(in, type->fields.items[i].type);
    event.type = in->is_broken ? NULL : type;
    return event;
}

int64_t time_take_bytes(ByteReader *in)
{
    int64_t time = (int64_t)bytes_take_word(in);
    in->is_broken |= time < -TIME_LIMIT || time > TIME_LIMIT;
    return in->is_broken ? 0 : time;
}
