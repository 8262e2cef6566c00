#include "api/live/live_state.h"

#include "pcpn/base/hash.h"
#include "pcpn/engine/event_port.h"
#include "pcpn/engine/snapshot.h"
#include "pcpn/formats/net_text_writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

typedef enum Record {
    RECORD_BEGIN,     /* a time */
    RECORD_EVENT,     /* a receipt and an event */
    RECORD_CLOCK,     /* a time */
    RECORD_PRINTED,   /* all that has been emitted */
    RECORD_DELIVERED, /* a recipient, and the number up to which it has its events */
    RECORD_FORGOTTEN, /* the receipts */
} Record;

/* Changes */

static Text *record(LiveState *state, Record kind)
{
    bytes_put_word(&state->records, kind);
    state->must_be_durable |= kind <= RECORD_CLOCK;
    return &state->records;
}

static bool emit(void *data, const Event *event)
{
    LiveState *state = data;
    Parcel parcel = {++state->emitted, *event};
    event_writer_put(state->writer, event);
    vec_each (recipient, &state->recipients)
        if (recipient->is_on && recipient->wants[event->type - state->codec.types->items] &&
            !outbox_add(&recipient->outbox, parcel) && trouble_is_told(&recipient->overflows))
            log_line(&state->log,
                     "pcpn: warning: %s misses an event, since %zu are waiting already",
                     recipient->label, recipient->outbox.count);
    return true;
}

bool live_begin(LiveState *state, int64_t time)
{
    bytes_put_word(record(state, RECORD_BEGIN), (uint64_t)time);
    state->has_begun = true;
    state->clock = time;
    return simulation_start(state->simulation, 1, FIRST_REPLICATION, time);
}

void live_accept(LiveState *state, const Event *event, uint64_t receipt)
{
    if (state->journal) {
        bytes_put_word(record(state, RECORD_EVENT), receipt);
        event_put_bytes(&state->codec, &state->records, event);
    }
    if (receipt)
        state->receipts[state->receipt_count++ % RECEIPTS_KEPT] = receipt;
    state->latest = event->time > state->latest ? event->time : state->latest;
    sorter_add(&state->held, event, 0, (int64_t)(state->accepted++ & INT64_MAX));
}

static bool is_due(const LiveState *state, int64_t time)
{
    return state->held.count > 0 && sorter_first_time(&state->held) <= time;
}

static bool feed(LiveState *state, const Event *event)
{
    return simulation_feed(state->simulation, event, UINT64_MAX) == STOP_TIME;
}

/* Time that passes without effect needs no record: a replay catches up at the next. */
bool live_advance(LiveState *state, int64_t time)
{
    uint64_t emitted = state->emitted;
    bool has_effect = is_due(state, time);
    if (state->has_begun ? time < state->clock : !has_effect)
        return true;
    if (!state->has_begun && !live_begin(state, sorter_first_time(&state->held)))
        return false;
    while (is_due(state, time))
        if (!feed(state, &sorter_take(&state->held)->event))
            return false;
    state->clock = time;
    if (!feed(state, &(Event){.time = time}))
        return false;
    if (has_effect || state->emitted > emitted)
        bytes_put_word(record(state, RECORD_CLOCK), (uint64_t)time);
    return true;
}

static size_t count_receipts(const LiveState *state)
{
    return state->receipt_count < RECEIPTS_KEPT ? state->receipt_count : RECEIPTS_KEPT;
}

bool live_has_receipt(const LiveState *state, uint64_t receipt)
{
    for (size_t i = 0; i < count_receipts(state); i++)
        if (state->receipts[i] == receipt)
            return true;
    return false;
}

void live_forget_receipts(LiveState *state)
{
    (void)record(state, RECORD_FORGOTTEN);
    state->receipt_count = 0;
}

static void drop_delivered(LiveState *state)
{
    vec_each (recipient, &state->recipients) {
        uint64_t number = 0;
        for (; recipient->settled > 0; recipient->settled--, recipient->delivered++) {
            number = outbox_first_number(&recipient->outbox);
            outbox_drop_first(&recipient->outbox);
        }
        if (number == 0)
            continue;
        bytes_put_word(record(state, RECORD_DELIVERED),
                       (uint64_t)(recipient - state->recipients.items));
        bytes_put_word(&state->records, number);
    }
}

static void forget_records(LiveState *state)
{
    text_truncate(&state->records, 0);
    state->must_be_durable = false;
}

static bool write_records(LiveState *state)
{
    bool is_written =
        !state->journal || state->records.length == 0 ||
        journal_append(state->journal, bytes_of(&state->records), state->must_be_durable);
    forget_records(state);
    return is_written;
}

bool live_commit(LiveState *state)
{
    drop_delivered(state);
    if (!write_records(state) || !session_flush(state->session))
        return false;
    if (state->printed < state->emitted)
        (void)record(state, RECORD_PRINTED);
    state->printed = state->emitted;
    return write_records(state) &&
           (!state->journal || !journal_is_long(state->journal) || live_compact(state));
}

/* Snapshots */

static bool write_snapshot(LiveState *state, Text *out)
{
    bytes_put_word(out, state->fingerprint);
    bytes_put_string(out, state->id);
    bytes_put_word(out, (uint64_t)state->latest);
    bytes_put_word(out, state->accepted);
    bytes_put_word(out, state->emitted);
    bytes_put_word(out, state->receipt_count);
    for (size_t i = 0; i < count_receipts(state); i++)
        bytes_put_word(out, state->receipts[i]);
    vec_each (recipient, &state->recipients) {
        bytes_put_word(out, recipient->is_on);
        for (size_t i = 0; i < state->codec.types->count; i++)
            bytes_put_word(out, recipient->wants[i]);
        outbox_save(&recipient->outbox, out);
    }
    bytes_put_word(out, state->held.count);
    for (size_t i = 0; i < state->held.count; i++) {
        bytes_put_word(out, (uint64_t)state->held.slots.items[i]->rank);
        event_put_bytes(&state->codec, out, &state->held.slots.items[i]->event);
    }
    bytes_put_word(out, state->has_begun);
    if (!state->has_begun)
        return true;
    bytes_put_word(out, (uint64_t)state->clock);
    bytes_put_word(out, (uint64_t)simulation_port(state->simulation)->fed);
    return snapshot_write(out, simulation_run(state->simulation));
}

bool live_compact(LiveState *state)
{
    if (!state->journal)
        return true;
    text_truncate(&state->snapshot, 0);
    if (write_snapshot(state, &state->snapshot))
        return journal_restart(state->journal, bytes_of(&state->snapshot));
    report_error(state->session->diagnostics, NOWHERE,
                 "the net holds a token that cannot be saved");
    return false;
}

static Event take_input(const LiveState *state, ByteReader *in)
{
    Event event = event_take_bytes(&state->codec, in);
    in->is_broken |= !event.type || !event.type->is_input;
    return event;
}

/* The records that follow were made with what was turned on then. */
static void read_recipient(LiveState *state, Recipient *recipient, ByteReader *in)
{
    bool *wants = NEW_ARRAY(state->session->arena, bool, state->codec.types->count);
    recipient->is_on = bytes_take_up_to(in, 1);
    recipient->wants = wants;
    for (size_t i = 0; i < state->codec.types->count; i++)
        wants[i] = bytes_take_up_to(in, 1);
    outbox_restore(&recipient->outbox, in);
}

static bool read_snapshot(LiveState *state, ByteReader *in)
{
    const char *id = bytes_take_string(in, state->session->arena);
    in->is_broken |= !id || strlen(id) != RUN_ID_DIGITS || id[strspn(id, "0123456789abcdef")];
    snprintf(state->id, sizeof state->id, "%s", id ? id : "");
    state->latest = time_take_bytes(in);
    state->accepted = bytes_take_word(in);
    state->emitted = state->printed = bytes_take_word(in);
    state->receipt_count = bytes_take_word(in);
    for (size_t i = 0; i < count_receipts(state); i++)
        state->receipts[i] = bytes_take_word(in);
    vec_each (recipient, &state->recipients)
        read_recipient(state, recipient, in);
    for (uint64_t left = bytes_take_word(in); left > 0 && !in->is_broken; left--) {
        int64_t rank = (int64_t)bytes_take_word(in);
        Event event = take_input(state, in);
        sorter_add(&state->held, &event, 0, rank);
    }
    if (!bytes_take_up_to(in, 1))
        return true;
    if (!live_begin(state, time_take_bytes(in)))
        return false;
    simulation_port(state->simulation)->fed = (int64_t)bytes_take_up_to(in, BIG_SMALL_LIMIT);
    snapshot_read(in, simulation_run(state->simulation));
    in->is_broken |=
        simulation_run(state->simulation)->machine->marking.clock.integer != state->clock ||
        is_due(state, state->clock - 1);
    return true;
}

/* Restoring */

static void replay_delivery(LiveState *state, ByteReader *in)
{
    Outbox *outbox =
        &state->recipients.items[bytes_take_up_to(in, state->recipients.count - 1)].outbox;
    for (uint64_t number = bytes_take_word(in);
         outbox->count > 0 && outbox_first_number(outbox) <= number;)
        outbox_drop_first(outbox);
}

static void replay_event(LiveState *state, ByteReader *in)
{
    uint64_t receipt = bytes_take_word(in);
    Event event = take_input(state, in);
    in->is_broken |= state->has_begun && event.time < state->clock;
    if (!in->is_broken)
        live_accept(state, &event, receipt);
}

/* So many bytes of the session's results were there before the first complex event. */
static bool replay(LiveState *state, ByteReader *in, size_t heading)
{
    bool is_well = true;
    while (is_well && in->left > 0 && !in->is_broken) {
        switch ((Record)bytes_take_up_to(in, RECORD_FORGOTTEN)) {
        case RECORD_BEGIN:
            is_well = live_begin(state, time_take_bytes(in));
            break;
        case RECORD_EVENT:
            replay_event(state, in);
            break;
        case RECORD_CLOCK:
            is_well = live_advance(state, time_take_bytes(in));
            break;
        case RECORD_PRINTED:
            text_truncate(&state->session->out, heading);
            state->printed = state->emitted;
            break;
        case RECORD_DELIVERED:
            replay_delivery(state, in);
            break;
        case RECORD_FORGOTTEN:
            live_forget_receipts(state);
            break;
        }
    }
    forget_records(state);
    return is_well;
}

static bool restore(LiveState *state, const Journal *journal, const Frames *frames)
{
    Session *session = state->session;
    size_t heading = session->out.length;
    ByteReader in = frames->items[0];
    bool is_verified = bytes_take_word(&in) == state->fingerprint;
    bool is_well = read_snapshot(state, &in);
    for (size_t i = 1; is_well && bytes_are_spent(&in) && i < frames->count; i++) {
        in = frames->items[i];
        is_well = replay(state, &in, heading);
    }
    forget_records(state);
    if (is_well && !bytes_are_spent(&in) && is_verified) {
        journal_report_damage(journal);
    } else if (is_well && !bytes_are_spent(&in)) {
        report_error(session->diagnostics, NOWHERE,
                     "the state is of a run with other patterns, parameters, actions or clock");
        report_hint(session->diagnostics, "name another file, and the windows start empty");
    } else if (is_well && !is_verified) {
        report_warning(session->diagnostics, NOWHERE,
                       "the state fits this model, but the model could not be verified");
    }
    return is_well && bytes_are_spent(&in);
}

bool live_state_keep(LiveState *state, const char *path)
{
    Session *session = state->session;
    Recipients *recipients = &state->recipients;
    Journal *journal = journal_open(session->arena, path, session->diagnostics);
    Arena *scratch = arena_child(session->arena);
    const Recipient *asked =
        arena_copy(scratch, recipients->items, recipients->count * sizeof *asked);
    Frames frames;
    bool is_well = journal && journal_read(journal, scratch, &frames) &&
                   (frames.count == 0 || restore(state, journal, &frames));
    vec_each (recipient, recipients) {
        recipient->is_on = asked->is_on;
        recipient->wants = asked++->wants;
    }
    arena_free(scratch);
    if (!is_well)
        text_truncate(&session->out, 0);
    state->journal = journal;
    state->printed = state->emitted;
    return is_well && session_flush(session) && live_compact(state);
}

/* Creating */

static uint64_t fingerprint_of(Session *session, const Net *net, const Recipients *recipients,
                               uint64_t salt)
{
    Text text = {.arena = arena_child(session->arena)};
    (void)net_text_write(net, &text, &(Diagnostics){.arena = text.arena});
    vec_each (recipient, recipients)
        text_append(&text, recipient->label);
    bytes_put_word(&text, salt);
    uint64_t fingerprint = hash_bytes(text.bytes, text.length);
    arena_free(text.arena);
    return fingerprint;
}

LiveState *live_state_create(Session *session, const Playable *playable, Recipients recipients,
                             EventFormat format, const bool *chosen, uint64_t salt)
{
    Arena *arena = session->arena;
    const EventTypes *types = &playable->interface->types;
    LiveState *state = NEW(arena, LiveState);
    state->session = session;
    state->log = (Logbook){session->host->tell, session->host->data};
    state->codec = event_codec(arena, types);
    state->writer = event_writer_open(arena, format, types, chosen, &session->out);
    state->fingerprint = fingerprint_of(session, playable->drawn, &recipients, salt);
    state->records.arena = state->snapshot.arena = state->held.arena = arena;
    state->latest = NO_EVENT_YET;
    state->recipients = recipients;
    vec_each (recipient, &recipients)
        recipient->outbox = (Outbox){&state->codec, .bytes = {.arena = arena}};
    double origin[] = {seconds_on(CLOCK_REALTIME), seconds_on(CLOCK_MONOTONIC), getpid()};
    snprintf(state->id, sizeof state->id, "%016" PRIx64, hash_bytes(origin, sizeof origin));

    /* It has no interrupt, so that it is never left in the middle of an instant. */
    SimulationOptions options = {playable->interface, .on_event = emit, .data = state,
                                 .backend = playable->backend};
    state->simulation = simulation_create(arena, playable->net, &options, session->diagnostics);
    return state->simulation ? state : NULL;
}
