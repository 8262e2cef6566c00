#include "streams/reading.h"

#include "pcpn/base/spelling.h"
#include "streams/unicode.h"
#include "streams/words.h"

#include <math.h>

void reading_start_event(Reading *reading)
{
    /* A string may be unescaped, and then recoded to three bytes for each one. */
    enum { MOST_GROWTH = 4 };
    Text *strings = &reading->strings;
    size_t room = MOST_GROWTH * reading->input->line.length + 1;
    if (room > strings->capacity)
        strings->bytes = vec_grow(strings->arena, strings->bytes, &strings->capacity, room, 1);
    strings->length = 0;
}

bool reading_fail(Reading *reading, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(reading->diagnostics, SEVERITY_ERROR, input_locate(reading->input, at), format,
                arguments);
    va_end(arguments);
    return false;
}

Shown show(Span text)
{
    static const char more[] = "...";
    Shown shown = {{0}};
    char *out = shown.text, *limit = shown.text + sizeof shown.text - sizeof more - 4;
    const char *next = text.bytes, *end = span_end(text);
    while (next < end && out < limit) {
        size_t length = utf8_character_length(next, end);
        bool is_printable = length > 0 && (unsigned char)*next >= ' ';
        length = is_printable ? length : 1;
        memcpy(out, is_printable ? next : "?", length);
        out += length;
        next += length;
    }
    if (next < end)
        memcpy(out, more, sizeof more);
    return shown;
}

/* Names */

static bool is_news(Reading *reading, const char *owner, Span name, const char *at)
{
    Table *known = &reading->unknown_names;
    if (known->entries.count > UNKNOWN_NAMES_LIMIT)
        return false;
    struct {
        const char *owner;
        Shown name;
    } key = {owner, show(name)};
    if (table_get_bytes(known, &key, sizeof key))
        return false;
    table_put_bytes(reading->arena, known, &key, sizeof key, reading);
    if (known->entries.count <= UNKNOWN_NAMES_LIMIT)
        return true;
    report_warning(reading->diagnostics, input_locate(reading->input, at),
                   "more types or fields that the model lacks are skipped from here on");
    return false;
}

static void skip_type(Reading *reading, Span name, const char *at)
{
    if (!is_news(reading, NULL, name, at))
        return;
    Shown shown = show(name);
    report_warning(reading->diagnostics, input_locate(reading->input, at),
                   "the model has no input '%s', so these events are skipped", shown.text);
    Spelling spelling = {.typed = shown.text};
    vec_each (input, &reading->inputs)
        spelling_offer(&spelling, input->type->name);
    spelling_hint(&spelling, reading->diagnostics);
}

const InputType *reading_find_type(Reading *reading, Span name, const char *at)
{
    if (!reading->latest_type || !span_equal(reading->latest_type->name, name))
        reading->latest_type = table_get_bytes(&reading->inputs_by_name, name.bytes, name.length);
    if (!reading->latest_type)
        skip_type(reading, name, at);
    return reading->latest_type;
}

void reading_skip_field(Reading *reading, const InputType *input, Span name, const char *at)
{
    if (!is_news(reading, input->type->name, name, at))
        return;
    Shown shown = show(name);
    report_warning(reading->diagnostics, input_locate(reading->input, at),
                   "%s has no field '%s', so it is skipped", input->type->name, shown.text);
    Spelling spelling = {.typed = shown.text};
    vec_each (field, &input->type->fields)
        spelling_offer(&spelling, field->name);
    spelling_hint(&spelling, reading->diagnostics);
}

/* Values */

bool reading_set_number(Reading *reading, const EventField *field, Number number, Span text,
                        const char *at, FieldValue *value)
{
    FieldType type = field->type;
    if (number_to_field(&number, type, value))
        return true;
    bool is_fraction = !number.is_integer && fabs(number.real) < 0x1p63;
    const char *type_name = type == FIELD_INT     ? "an int"
                            : type == FIELD_LONG  ? "a long"
                            : type == FIELD_FLOAT ? "a float"
                                                  : "a double";
    reading_fail(reading, at, "'%s' is %s, but '%s' is %s", show(text).text,
                 is_fraction ? "not a whole number" : "out of range", field->name, type_name);
    if (isfinite(number.real))
        report_hint(reading->diagnostics, "correct the value, or make the field a %s",
                    number.is_integer ? "long" : "double");
    return false;
}

void reading_set_string(Reading *reading, Span text, const char *at, FieldValue *value)
{
    if (!utf8_is_valid(text)) {
        size_t start = reading->strings.length;
        utf8_append_windows_1252(&reading->strings, text);
        text = (Span){reading->strings.bytes + start, reading->strings.length - start};
        if (!reading->warned_of_encoding) {
            report_warning(reading->diagnostics, input_locate(reading->input, at),
                           "text that is not UTF-8 is read as Windows-1252, as in '%s'",
                           show(text).text);
            report_hint(reading->diagnostics, "if that looks wrong, save the file as UTF-8");
        }
        reading->warned_of_encoding = true;
    }
    *value = (FieldValue){.string = {text.bytes, text.length}};
}

/* Times */

bool reading_time_of_number(Reading *reading, Number number, int64_t unit, Span text,
                            const char *at, int64_t *time)
{
    if (!scale_to_milliseconds(number, unit, time))
        reading_fail(reading, at, "the time '%s' is beyond the year 9999", show(text).text);
    else if (unit == 1 && !number.is_integer)
        reading_fail(reading, at, "the time '%s' has a fraction of a millisecond", show(text).text);
    else
        return true;
    report_hint(reading->diagnostics, "give whole milliseconds, or a date and time");
    return false;
}

/* How far a time goes against the order of the rows; negative if it goes with it. */
static int64_t lateness(const Reading *reading, int64_t time)
{
    if (!reading->latest_line)
        return 0;
    return reading->options.order == ORDER_NEWEST_FIRST ? time - reading->latest_time
                                                        : reading->latest_time - time;
}

/* Of a time that the clocks showed twice: the one that the rows reach first, unless they have
 * passed it. Where rows may be out of order, the nearer one. */
static int64_t choose_instant(const Reading *reading, const int64_t instants[2])
{
    bool is_backwards = reading->options.order == ORDER_NEWEST_FIRST;
    int64_t behind = lateness(reading, instants[is_backwards]);
    bool is_passed = behind > reading->options.slack || behind > (instants[1] - instants[0]) / 2;
    return instants[is_backwards != is_passed];
}

bool reading_time_of_stamp(Reading *reading, Stamp stamp, Span text, const char *at, int64_t *time)
{
    if (!date_exists(stamp.date))
        return reading_fail(reading, at, "there is no such date as '%s'", show(text).text);
    int64_t local = date_to_days(stamp.date) * DAY + stamp.clock;
    int64_t instants[2] = {local - stamp.offset};
    int count = stamp.has_offset ? 1 : zone_instants(reading->zone, local, instants);
    if (count == 0) {
        reading_fail(reading, at, "clocks in %s skipped the time '%s'", zone_name(reading->zone),
                     show(text).text);
        report_hint(reading->diagnostics, "if the device ignores daylight saving, give its offset, "
                                          "as in --zone +01:00");
        return false;
    }
    *time = count == 2 ? choose_instant(reading, instants) : instants[0];
    if (count == 2 && !reading->warned_of_repeated_hour) {
        report_warning(reading->diagnostics, input_locate(reading->input, at),
                       "clocks in %s showed '%s' twice; such a time is read as the earlier one "
                       "unless that would go backwards",
                       zone_name(reading->zone), show(text).text);
        reading->warned_of_repeated_hour = true;
    }
    return true;
}

static void refuse_late_row(Reading *reading, int64_t time, Span text, const char *at)
{
    int64_t behind = lateness(reading, time);
    bool is_backwards = reading->options.order == ORDER_NEWEST_FIRST;
    reading_fail(reading, at, "the time '%s' is %s %s than that on line %u%s", show(text).text,
                 word_duration(reading->diagnostics->arena, behind),
                 is_backwards ? "later" : "earlier", reading->latest_line,
                 is_backwards ? ", in a file that has its newest rows first" : "");
    bool may_be_autumn = zone_is_utc(reading->zone) && behind <= HOUR && time > FIRST_DATED_TIME;
    report_hint(reading->diagnostics, "to have such rows sorted, give --tolerance %llds or more%s",
                (long long)((behind + SECOND - 1) / SECOND),
                may_be_autumn ? "; if the clocks were set back, give --zone" : "");
    reading->is_late = true;
}

/* A wrong time that stops the run is noted too, so that one stray row gives one error. */
bool reading_check_order(Reading *reading, int64_t time, Span text, const char *at)
{
    int64_t behind = lateness(reading, time);
    if (behind <= 0 || reading->options.order == ORDER_ANY) {
        reading_note_time(reading, time);
        return true;
    }
    if (behind <= reading->options.slack)
        return true;
    refuse_late_row(reading, time, text, at);
    if (!reading->options.skips_bad_rows)
        reading_note_time(reading, time);
    return false;
}
