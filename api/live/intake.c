#include "api/live/intake.h"

#include "streams/time_text.h"

#include <inttypes.h>

enum {
    USUAL_TOLERANCE = 2000,
    /* One event from further ahead than this would make all the others late. */
    MOST_AHEAD = 5 * 60 * 1000,
    MOST_HELD = 2 * 1000 * 1000,
};

static int64_t wall_clock(void)
{
    return (int64_t)(1000 * seconds_on(CLOCK_REALTIME));
}

Intake *intake_open(Session *session, const Request *request, LiveState *state)
{
    Intake *intake = NEW(session->arena, Intake);
    Diagnostics *diagnostics = session->diagnostics;
    const char *zone = request->reading.zone;
    *intake =
        (Intake){state, .is_by_wall_clock = request->live.clock == CLOCK_OF_WALL,
                 .tolerance = USUAL_TOLERANCE, .faults = {.arena = arena_child(session->arena)}};
    intake->reader = message_reader_open(session->arena, state->codec.types, &request->reading,
                                         !intake->is_by_wall_clock, diagnostics);
    int64_t start = wall_clock();
    if (!intake->reader ||
        (request->tolerance && !event_duration_parse("--tolerance", request->tolerance,
                                                     &intake->tolerance, diagnostics)) ||
        (request->start && !time_parse("--start", request->start,
                                       zone ? zone_load(session->arena, zone, NOWHERE, diagnostics)
                                            : state->codec.types->zone,
                                       &start, diagnostics)) ||
        (!state->has_begun && (request->start || intake->is_by_wall_clock) &&
         !live_begin(state, start)))
        return NULL;
    intake->heard_time =
        state->has_begun && state->clock > state->latest ? state->clock : state->latest;
    intake->heard_at = seconds_on(CLOCK_MONOTONIC);
    return intake;
}

/* Each fault is told as a warning. They are in an arena of their own, which then goes. */
static void tell_faults(Intake *intake, const char *consequence, Troubles *troubles)
{
    const LiveState *state = intake->state;
    Diagnostics *faults = &intake->faults;
    bool is_told = !troubles || trouble_is_told(troubles);
    vec_each (fault, &faults->list) {
        Text lines = {.arena = faults->arena};
        if (fault->severity == SEVERITY_ERROR) {
            if (!is_told || !troubles)
                continue;
            fault->message =
                string_printf(faults->arena, "%s, so it is left out (%" PRIu64 " %s so far)",
                              fault->message, troubles->count, consequence);
            is_told = false;
        }
        fault->severity = SEVERITY_WARNING;
        diagnostic_render(&lines, fault);
        state->log.tell(state->log.data, lines.bytes);
    }
    arena_free(faults->arena);
    *faults = (Diagnostics){.arena = arena_child(state->session->arena)};
}

/* Returns NULL, or else the kind of trouble, after reporting it. */
static Troubles *judge_time(Intake *intake, const Message *message, const Event *event)
{
    const LiveState *state = intake->state;
    Location at = {&(Source){.path = message->origin}, .line = message->line};
    if (state->has_begun && event->time < state->clock) {
        report_error(&intake->faults, at, "this event is %" PRId64 " ms too late",
                     state->clock - event->time);
        report_hint(&intake->faults,
                    "allow more with --tolerance, or go by arrival with --clock wall");
        return &intake->late;
    }
    if (event->time > intake->heard_time &&
        event->time - intake->tolerance > wall_clock() + MOST_AHEAD) {
        report_error(&intake->faults, at, "this event is from the future, %s",
                     time_text(intake->faults.arena, state->codec.types->zone, event->time));
        report_hint(&intake->faults, "set the sender's clock, or go by arrival with --clock wall");
        return &intake->refused;
    }
    return NULL;
}

void intake_take(void *data, const Message *message)
{
    Intake *intake = data;
    LiveState *state = intake->state;
    if (intake->expects_repeats && message->receipt && live_has_receipt(state, message->receipt)) {
        intake->repeats++;
        return;
    }
    Event event;
    Troubles *troubles = NULL;
    if (!message_read(intake->reader, message, &event, &intake->faults))
        troubles = &intake->refused;
    else if (intake->is_by_wall_clock)
        event.time = intake_horizon(intake, true);
    else
        troubles = judge_time(intake, message, &event);
    if (troubles || intake->faults.list.count > 0)
        tell_faults(intake, troubles == &intake->late ? "late" : "refused", troubles);
    if (troubles)
        return;
    intake->has_heard = true;
    intake->heard_time = event.time > intake->heard_time ? event.time : intake->heard_time;
    if (!event.type)
        return;
    intake->expects_repeats &= message->receipt == 0;
    intake->events++;
    live_accept(state, &event, message->receipt);
}

void intake_note_session(void *data, bool is_resumed)
{
    Intake *intake = data;
    intake->expects_repeats = is_resumed;
    if (!is_resumed)
        live_forget_receipts(intake->state);
}

int64_t intake_horizon(Intake *intake, bool can_hear)
{
    const LiveState *state = intake->state;
    if (intake->is_by_wall_clock) {
        int64_t now = wall_clock(),
                least = state->clock > state->latest ? state->clock : state->latest;
        return now > least ? now : least;
    }
    double now = seconds_on(CLOCK_MONOTONIC);
    if (intake->has_heard || !can_hear || intake->heard_time == NO_EVENT_YET)
        intake->heard_at = now;
    intake->has_heard = false;
    int64_t horizon =
        intake->heard_time + (int64_t)(1000 * (now - intake->heard_at)) - intake->tolerance;
    bool is_crowded = state->held.count > MOST_HELD;
    return is_crowded ? intake->heard_time : horizon;
}
