/* `resample`, by the seasonal block bootstrap.
 *
 * The file and the run are both cut into cycles, which start at midnight on the clocks of the
 * model's zone, and each cycle into blocks. For each block of the run one of the file's cycles is
 * drawn, and its rows at the same times on the clock are played. Where it has no such times, at the
 * file's two ends or in the hour that spring skips, another is drawn to fill in. So the rows of one
 * time of day all have the same chance. */
#include "pcpn/base/calendar.h"
#include "pcpn/ml/literal.h"
#include "translate/stage.h"

#include <inttypes.h>

enum { WEEK = 7 * DAY, FIRST_MONDAY = 4 * DAY };
enum { MOST_BLOCKS = 1000000000 }; /* an int in CPN Tools */

/* The file's cycles, in local time. */
typedef struct Cycles {
    int64_t length, count;
    int64_t first; /* when the first one starts */
    int64_t span;  /* of the file */
    int64_t end;   /* the instant up to which the file tells what happened */
} Cycles;

static int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t local_time(const Zone *zone, int64_t time)
{
    return time + zone_offset(zone, time);
}

/* The last of the times `origin + k * step` that is not after `time`. */
static int64_t round_down(int64_t time, int64_t origin, int64_t step)
{
    return time - ((time - origin) % step + step) % step;
}

/* The midnight at which the first cycle starts: Monday's, if cycles are of whole weeks. */
static int64_t first_midnight(int64_t local, int64_t cycle)
{
    return round_down(local, FIRST_MONDAY, cycle % WEEK == 0 ? WEEK : DAY);
}

/* The last row is taken to last as long as this, so 48 hourly rows make two whole days. */
static int64_t mean_gap(const TranslateOptions *options)
{
    int64_t gaps = 0;
    for (size_t i = 1; i < options->event_count; i++)
        gaps += options->events[i].time != options->events[i - 1].time;
    int64_t span = options->events[options->event_count - 1].time - options->events[0].time;
    return gaps > 0 ? span / gaps : 0;
}

/* A cycle is the fewest whole days that hold a block. In a file that is shorter, it is a block. */
static Cycles find_cycles(const TranslateOptions *options, const Zone *zone, int64_t block)
{
    int64_t last_row = options->events[options->event_count - 1].time, gap = mean_gap(options);
    int64_t from = local_time(zone, options->events[0].time), to = local_time(zone, last_row);
    Cycles cycles = {.length = (block + DAY - 1) / DAY * DAY,
                     .span = greater(to - from, last_row - options->events[0].time) + gap};
    if (cycles.span < cycles.length)
        cycles.length = block;
    cycles.first = round_down(from, first_midnight(from, cycles.length), cycles.length);
    cycles.count = (greater(from, to) - cycles.first) / cycles.length + 1;
    int64_t left_of_cycle = cycles.first + cycles.count * cycles.length - to;
    cycles.end = last_row + greater(1, lesser(gap, left_of_cycle));
    return cycles;
}

static bool check_cycles(Translator *translator, const History *history, const Cycles *cycles)
{
    Diagnostics *diagnostics = translator->diagnostics;
    int64_t blocks = cycles->span / history->block.milliseconds;
    if (blocks == 0 || blocks > MOST_BLOCKS) {
        report_error(diagnostics, history->at, "%s",
                     blocks == 0 ? "the file is shorter than one block"
                                 : "the file makes more than 1,000,000,000 such blocks");
        report_hint(diagnostics, "make the blocks %s", blocks == 0 ? "shorter" : "longer");
        return false;
    }
    return true;
}

static Blocks count_blocks(const Scenario *scenario, const Cycles *cycles)
{
    int64_t block = scenario->history.block.milliseconds;
    return (Blocks){.in_file = (cycles->span + block / 2) / block,
                    .in_run = (double)(scenario->end - scenario->start) / (double)block,
                    .choices = (cycles->span + cycles->length / 2) / cycles->length};
}

/* When the clocks are next put forward or back; `limit` if not before then. */
static int64_t next_change(const Zone *zone, int64_t time, int64_t limit)
{
    int64_t offset = zone_offset(zone, time), later = time;
    while (later < limit && zone_offset(zone, later) == offset) {
        time = later;
        later = lesser(time + WEEK, limit);
    }
    while (later - time > 1) {
        int64_t middle = time + (later - time) / 2;
        *(zone_offset(zone, middle) == offset ? &time : &later) = middle;
    }
    return later;
}

static const char *ml_time(Translator *translator, int64_t time)
{
    Text text = {.arena = translator->arena};
    ml_write_int(&text, time);
    return text.bytes;
}

/* The stretches of the file between changes of the clocks, as `drawBlock` takes them. */
static const char *declare_stretches(Translator *translator, const Cycles *cycles)
{
    const Zone *zone = translator->model->zone;
    int64_t first_row = translator->options->events[0].time;
    Strings stretches = {0};
    for (int64_t from = first_row, to; from < cycles->end; from = to) {
        to = next_change(zone, from, cycles->end);
        int64_t ahead = zone_offset(zone, from) - cycles->first;
        vec_push(translator->arena, &stretches,
                 FORMAT(translator, "(%s, %s, %s)", ml_time(translator, from + ahead),
                        ml_time(translator, to + ahead), ml_time(translator, first_row + ahead)));
    }
    return ml_declare_list(translator, "stretches", &stretches, "TIME * TIME * TIME");
}

void add_resampling(Stage *stage, const char *rows, Place *left)
{
    Translator *translator = stage->translator;
    const Scenario *scenario = translator->options->scenario;
    const History *history = &scenario->history;
    const Zone *zone = translator->model->zone;
    Cycles cycles = find_cycles(translator->options, zone, history->block.milliseconds);
    if (!check_cycles(translator, history, &cycles))
        return;
    translator->interface.blocks = count_blocks(scenario, &cycles);

    const char *parts = ml_variable(translator, "world", "parts", "BLOCK_PARTS");
    const char *wait = ml_variable(translator, "world", "wait", "TIME");
    int64_t midnight = first_midnight(local_time(zone, translator->zero), cycles.length);
    Transition *pick = stage_transition(stage, "Pick", "P_OPEN", NULL, history->at);
    pick->code.text =
        FORMAT(translator,
               "input ();\noutput (%s, %s);\naction\n"
               "drawBlock (%s, %s, %" PRId64 ", %" PRId64 ", %" PRId64 ", %s);",
               parts, wait, rows, declare_stretches(translator, &cycles), cycles.count,
               cycles.length, history->block.milliseconds, ml_time(translator, midnight));
    add_swap(
        translator, pick,
        stage_place(stage, "Block due", "ALARM", ml_token_at(translator, "()", translator->zero)),
        "()", FORMAT(translator, "()@++%s", wait));
    add_arc(translator, pick, ARC_BOTH, stage->current, "(n, old)");
    add_arc(translator, pick, ARC_OUT, left,
            FORMAT(translator, "rowsOfParts (%s, %s)", rows, parts));
}
