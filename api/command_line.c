#include "api/command_line.h"

#include "pcpn/base/span.h"

#include <inttypes.h>

static bool needs_quotes(const char *word)
{
    for (const char *c = word; *c; c++)
        if (!is_letter(*c) && !is_digit(*c) && !strchr("_-+=.,:/%@", *c))
            return true;
    return *word == '\0';
}

static void add_word(Text *out, const char *word)
{
    const char *quote = needs_quotes(word) ? "'" : "";
    text_printf(out, " %s", quote);
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            text_append(out, "'\\''");
        else
            text_append_char(out, *c);
    }
    text_append(out, quote);
}

static void add_text(Text *out, const char *option, const char *value)
{
    if (value) {
        add_word(out, option);
        add_word(out, value);
    }
}

static void add_list(Text *out, const char *option, const OptionValues *values)
{
    vec_each (value, values)
        add_text(out, option, *value);
}

static void add_number(Text *out, const char *option, uint64_t value, uint64_t absent)
{
    if (value != absent)
        text_printf(out, " %s %" PRIu64, option, value);
}

static void add_reading(Text *out, const Request *request)
{
    const ReadOptions *reading = &request->reading;
    add_list(out, "--events", &request->events);
    add_list(out, "--column", &reading->columns);
    add_text(out, "--time", reading->time);
    add_list(out, "--missing", &reading->missing);
    add_list(out, "--not-missing", &reading->not_missing);
    add_text(out, "--zone", reading->zone);
    add_text(out, "--dates", reading->dates);
    add_text(out, "--time-unit", reading->time_unit);
    add_text(out, "--stamps", reading->stamps);
    add_text(out, "--decimal", reading->decimal);
    add_text(out, "--tolerance", request->tolerance);
    text_append(out, reading->skips_bad_rows ? " --skip-bad-rows" : "");
    add_text(out, "--start", request->start);
    text_append(out, request->finishes ? " --finish" : "");
    add_list(out, "--pattern", &request->patterns);
    add_text(out, "--incidents", request->incidents);
    add_text(out, "--lead", request->lead);
}

const char *request_as_command(Arena *arena, const char *command, const Request *request)
{
    Text out = {.arena = arena};
    text_printf(&out, "pcpn %s", command);
    add_word(&out,
             *request->file == '-' ? string_printf(arena, "./%s", request->file) : request->file);
    vec_each (file, &request->more_files)
        add_word(&out, *file);
    add_reading(&out, request);
    add_list(&out, "--experiment", &request->experiments);
    text_append(&out, request->all_experiments ? " --all-experiments" : "");
    add_text(&out, "--scenario", request->scenario);
    add_list(&out, "--scenario", &request->scenarios);
    add_text(&out, "--policy", request->policy);
    add_list(&out, "--policy", &request->policies);
    add_list(&out, "--set", &request->settings);
    add_text(&out, "--find", request->find);
    add_text(&out, "--where", request->where);
    add_number(&out, "-n", request->runs, 0);
    add_text(&out, "--precision", request->precision);
    add_number(&out, "--steps", request->steps, NO_LIMITS.steps);
    add_text(&out, "--until", request->until);
    text_append(&out, request->as_cpn_tools ? " --cpn-tools" : "");
    add_list(&out, "--allow-read", &request->readable);
    add_list(&out, "--allow-write", &request->writable);
    if (request->events.count == 0)
        text_printf(&out, " --seed %" PRIu64, request->seed);
    add_number(&out, "--replication", request->replication, 0);
    return text_string(&out);
}
