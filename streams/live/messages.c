#include "streams/live/messages.h"

#include "streams/json_lines.h"
#include "streams/live/topics.h"

struct MessageReader {
    Reading *reading;
    JsonLines *lines;
    const InputType *usual_type;
    bool needs_time;
};

MessageReader *message_reader_open(Arena *arena, const EventTypes *types, const ReadOptions *given,
                                   bool needs_time, Diagnostics *diagnostics)
{
    ReadOptions options = *given;
    options.order = ORDER_ANY;
    EventReader *events = event_reader_open(arena, NULL, types, &options, diagnostics);
    if (!events)
        return NULL;
    Reading *reading = event_reader_reading(events);
    input_give_line(reading->input, "", 0, span_of(""));
    MessageReader *reader = NEW(arena, MessageReader);
    *reader = (MessageReader){reading, json_lines_open(reading), reading->usual_type, needs_time};
    return reader;
}

static bool read_level(Reading *reading, const EventField *field, Span level, FieldValue *value)
{
    Number number;
    if (field->type == FIELD_STRING) {
        *value = (FieldValue){.string = {level.bytes, level.length}};
        return true;
    }
    return (number_parse(level, '.', &number) && number_to_field(&number, field->type, value)) ||
           reading_fail(reading, NULL, "'%s' in the topic does not fit the field '%s'",
                        show(level).text, field->name);
}

/* The topic has the last word, since a broker can control who may use it. */
static bool read_topic(Reading *reading, const Message *message, const EventType *type)
{
    vec_each (level, &message->subscription->named_levels)
        for (size_t i = 0; i < type->fields.count; i++)
            if (string_equal(type->fields.items[i].name, level->field) &&
                !read_level(reading, &type->fields.items[i],
                            topic_level(message->origin, level->position), &reading->fields[i]))
                return false;
    return true;
}

bool message_has_time(const MessageReader *reader)
{
    return reader->needs_time;
}

bool message_read(MessageReader *reader, const Message *message, Event *event,
                  Diagnostics *diagnostics)
{
    Reading *reading = reader->reading;
    const Subscription *subscription = message->subscription;
    bool is_too_long = message->payload.length > LINE_LENGTH_LIMIT;
    reading->diagnostics = diagnostics;
    reading->usual_type = subscription && subscription->type
                              ? table_get(&reading->inputs_by_name, subscription->type->name)
                              : reader->usual_type;
    input_give_line(reading->input, message->origin, message->line ? message->line : 1,
                    is_too_long ? span_of("") : message->payload);
    if (is_too_long)
        return reading_fail(reading, NULL, "this is longer than %d bytes", LINE_LENGTH_LIMIT);
    *event = (Event){.fields = reading->fields};
    Outcome outcome = json_lines_read_alone(reader->lines, reader->needs_time, event);
    event->time -= reader->needs_time && reading->is_ending;
    if (outcome == GOT_NOTHING)
        return reading_fail(reading, NULL, "this message is empty");
    return outcome == GOT_EVENT &&
           (!subscription || !event->type || read_topic(reading, message, event->type));
}
