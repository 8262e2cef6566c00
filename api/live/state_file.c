#include "api/live/state_file.h"

#include "pcpn/engine/event_port.h"
#include "pcpn/engine/snapshot.h"

#include <stdio.h>

/* Writing */

/* Returns where the span's length is, which end_span fills in. */
static size_t begin_span(Text *out)
{
    bytes_put_word(out, 0);
    return out->length - WORD_BYTES;
}

static void end_span(Text *out, size_t start)
{
    uint64_t length = out->length - start - WORD_BYTES;
    for (size_t i = 0; i < WORD_BYTES; i++)
        out->bytes[start + i] = (char)(length >> 8 * i);
}

static size_t begin_part(Text *out, const char *name)
{
    bytes_put_string(out, name);
    return begin_span(out);
}

static void write_run(const LiveState *state, Text *out)
{
    size_t part = begin_part(out, "run");
    bytes_put_word(out, state->request->live.clock == CLOCK_OF_WALL);
    bytes_put_word(out, (uint64_t)state->latest);
    bytes_put_word(out, state->accepted);
    bytes_put_word(out, state->emitted);
    end_span(out, part);
}

static void write_session(const LiveState *state, Text *out)
{
    size_t part = begin_part(out, "session");
    bytes_put_string(out, state->id);
    broker_session_save_receipts(&state->broker_session, out);
    broker_session_save_news(&state->broker_session, out);
    end_span(out, part);
}

static void write_offsets(const LiveState *state, Text *out)
{
    size_t part = begin_part(out, "offsets");
    clock_offsets_save(&state->offsets, out);
    end_span(out, part);
}

static void write_events(const LiveState *state, Text *out)
{
    size_t part = begin_part(out, "events");
    event_codec_save(&state->codec, out);
    end_span(out, part);
    vec_each (recipient, &state->recipients) {
        part = begin_part(out, "delivery");
        bytes_put_string(out, recipient->label);
        outbox_save(&recipient->outbox, out);
        outbox_save_marks(&recipient->outbox, out);
        end_span(out, part);
    }
    part = begin_part(out, "held");
    bytes_put_word(out, state->held.count);
    for (size_t i = 0; i < state->held.count; i++) {
        bytes_put_word(out, (uint64_t)state->held.slots.items[i]->rank);
        event_put_bytes(&state->codec, out, &state->held.slots.items[i]->event);
    }
    end_span(out, part);
}

static void write_clock(const LiveState *state, Text *out)
{
    size_t part = begin_part(out, "clock");
    bytes_put_word(out, (uint64_t)state->clock);
    bytes_put_word(out, (uint64_t)simulation_port(state->simulation)->fed);
    end_span(out, part);
}

static bool write_memory(const LiveState *state, const Memory *memory, TypeNumbers *types,
                         Text *out)
{
    const Run *run = simulation_run(state->simulation);
    size_t part = begin_part(out, "memory");
    bytes_put_string(out, memory->name);
    bytes_put_word(out, memory->meaning);
    for (size_t i = 0; state->has_begun && i < memory->places.count; i++) {
        NamedPlace named = memory->places.items[i];
        bytes_put_string(out, named.name);
        bytes_put_word(out, type_number(types, run_store(run, named.place)->plan->layout));
        size_t tokens = begin_span(out);
        if (!snapshot_write(out, run, named.place))
            return false;
        end_span(out, tokens);
    }
    end_span(out, part);
    return true;
}

bool state_file_write(LiveState *state, Text *out)
{
    TypeNumbers types = {.arena = arena_child(state->session->arena)};
    bool is_well = true;
    write_run(state, out);
    write_session(state, out);
    write_offsets(state, out);
    write_events(state, out);
    if (state->has_begun)
        write_clock(state, out);
    vec_each (memory, &state->memories)
        is_well = is_well && write_memory(state, memory, &types, out);
    size_t part = begin_part(out, "types");
    saved_types_write(out, &types);
    end_span(out, part);
    arena_free(types.arena);
    return is_well;
}

/* Reading the pieces that both formats have */

Event restore_input(const Restoration *restoration, ByteReader *in)
{
    Event event = event_take_bytes(&restoration->codec, in);
    in->is_broken |= !event.type || !event.type->is_input;
    return event;
}

void restore_id(const Restoration *restoration, ByteReader *in)
{
    LiveState *state = restoration->state;
    const char *id = bytes_take_string(in, restoration->arena);
    in->is_broken |= !id || strlen(id) != RUN_ID_DIGITS || id[strspn(id, "0123456789abcdef")];
    snprintf(state->id, sizeof state->id, "%s", id ? id : "");
}

void restore_counts(const Restoration *restoration, ByteReader *in)
{
    LiveState *state = restoration->state;
    state->latest = time_take_bytes(in);
    state->accepted = bytes_take_word(in);
    state->emitted = state->printed = bytes_take_word(in);
}

void restore_receipts(const Restoration *restoration, uint64_t count, ByteReader *in)
{
    for (; count > 0 && !in->is_broken; count--)
        broker_session_add_receipt(&restoration->state->broker_session, bytes_take_word(in));
}

void restore_held(const Restoration *restoration, ByteReader *in)
{
    for (uint64_t left = bytes_take_word(in); left > 0 && !in->is_broken; left--) {
        int64_t rank = (int64_t)bytes_take_word(in);
        Event event = restore_input(restoration, in);
        if (!in->is_broken)
            sorter_add(&restoration->state->held, &event, 0, rank);
    }
}

void restore_recipient(const Restoration *restoration, Recipient recipient, ByteReader *in)
{
    LiveState *state = restoration->state;
    recipient.outbox = (Outbox){&state->codec, .bytes = {.arena = state->session->arena}};
    outbox_restore(&recipient.outbox, &restoration->codec, in);
    vec_push(restoration->arena, &state->recipients, recipient);
}

bool restore_clock(const Restoration *restoration, ByteReader *in)
{
    LiveState *state = restoration->state;
    if (!live_begin(state, time_take_bytes(in)))
        return false;
    simulation_port(state->simulation)->fed = (int64_t)bytes_take_up_to(in, BIG_SMALL_LIMIT);
    in->is_broken |= state->held.count > 0 && sorter_first_time(&state->held) < state->clock;
    return true;
}

/* Reading format 2 */

typedef struct Part {
    const char *name;
    ByteReader bytes;
} Part;

typedef VEC(Part) Parts;

static const char *take_name(const Restoration *restoration, ByteReader *in)
{
    const char *name = bytes_take_string(in, restoration->arena);
    return name ? name : "";
}

/* A part that is absent reads as a broken one. */
static ByteReader part_named(const Parts *parts, const char *name)
{
    vec_each (part, parts)
        if (string_equal(part->name, name))
            return part->bytes;
    return (ByteReader){"", 0, true};
}

typedef struct SavedMemory {
    uint64_t meaning;
    ByteReader places;
    bool is_wanted;
} SavedMemory;

/* By the name of the pattern. */
static Table list_memories(const Restoration *restoration, const Parts *parts, ByteReader *in)
{
    Table memories = {0};
    vec_each (part, parts) {
        if (!string_equal(part->name, "memory"))
            continue;
        SavedMemory *memory = NEW(restoration->arena, SavedMemory);
        memory->places = part->bytes;
        const char *pattern = take_name(restoration, &memory->places);
        memory->meaning = bytes_take_word(&memory->places);
        in->is_broken |= memory->places.is_broken;
        table_put(restoration->arena, &memories, pattern, memory);
    }
    return memories;
}

static bool check_meanings(const Restoration *restoration, const Table *saved_memories)
{
    enum { MOST_NAMED = 5 };
    VEC(const char *) changes = {0};
    Arena *arena = restoration->arena;
    vec_each (memory, &restoration->state->memories) {
        SavedMemory *saved = table_get(saved_memories, memory->name);
        if (saved)
            saved->is_wanted = true;
        if (!saved || saved->meaning != memory->meaning)
            vec_push(arena, &changes,
                     string_printf(arena, saved ? "%s has changed" : "%s is new", memory->name));
    }
    vec_each (entry, &saved_memories->entries)
        if (!((const SavedMemory *)entry->value)->is_wanted)
            vec_push(arena, &changes, string_printf(arena, "%s is gone", entry->key));
    if (changes.count == 0)
        return true;
    Text list = {.arena = arena};
    for (size_t i = 0; i < changes.count && i <= MOST_NAMED; i++)
        text_printf(&list, "%s%s", i > 0 ? ", " : "", i < MOST_NAMED ? changes.items[i] : "...");
    Diagnostics *diagnostics = restoration->state->session->diagnostics;
    report_error(diagnostics, restoration->at,
                 "this state is of other patterns, parameters or time zone: %s", list.bytes);
    report_hint(diagnostics, "name another file, and the windows start empty");
    return false;
}

static bool check_clock(const Restoration *restoration, bool is_of_wall)
{
    Diagnostics *diagnostics = restoration->state->session->diagnostics;
    if (is_of_wall == (restoration->state->request->live.clock == CLOCK_OF_WALL))
        return true;
    report_error(diagnostics, restoration->at, "this state is of a run %s --clock wall",
                 is_of_wall ? "with" : "without");
    report_hint(diagnostics, "run it so again; or name another file, and the windows start empty");
    return false;
}

/* A place that was not saved keeps its initial marking, and one that is gone must be empty. */
static bool read_places(const Restoration *restoration, const Memory *memory,
                        const SavedTypes *types, ByteReader in)
{
    Table by_name = {0};
    vec_each (named, &memory->places)
        table_put(restoration->arena, &by_name, named->name, named);
    while (in.left > 0 && !in.is_broken) {
        const NamedPlace *named = table_get(&by_name, take_name(restoration, &in));
        uint64_t type = bytes_take_word(&in);
        ByteReader tokens = bytes_take_span(&in);
        if (named && type < types->count)
            snapshot_read(&tokens, &types->items[type],
                          simulation_run(restoration->state->simulation), named->place);
        else
            (void)bytes_take_up_to(&tokens, 0);
        in.is_broken |= !bytes_are_spent(&tokens);
    }
    return !in.is_broken;
}

static void read_memories(const Restoration *restoration, const Table *saved_memories,
                          ByteReader saved_types, ByteReader *in)
{
    SavedTypes types = saved_types_read(&saved_types, restoration->arena);
    in->is_broken |= !bytes_are_spent(&saved_types);
    vec_each (memory, &restoration->state->memories) {
        const SavedMemory *saved = table_get(saved_memories, memory->name);
        in->is_broken = in->is_broken || !read_places(restoration, memory, &types, saved->places);
    }
}

static void read_events(Restoration *restoration, const Parts *parts, ByteReader *in)
{
    ByteReader types = part_named(parts, "events"), held = part_named(parts, "held");
    restoration->codec =
        event_codec_restore(restoration->arena, restoration->state->codec.types, &types);
    restore_held(restoration, &held);
    in->is_broken |= !bytes_are_spent(&types) || !bytes_are_spent(&held);
    vec_each (part, parts) {
        if (!string_equal(part->name, "delivery"))
            continue;
        Recipient recipient = {.label = take_name(restoration, &part->bytes)};
        restore_recipient(restoration, recipient, &part->bytes);
        outbox_replay_progress(&vec_last(&restoration->state->recipients).outbox, &part->bytes);
        in->is_broken |= !bytes_are_spent(&part->bytes);
    }
}

bool state_file_read(Restoration *restoration, ByteReader *in)
{
    Parts parts = {0};
    while (in->left > 0 && !in->is_broken) {
        const char *name = take_name(restoration, in);
        vec_push(restoration->arena, &parts, {name, bytes_take_span(in)});
    }
    ByteReader run = part_named(&parts, "run"), session = part_named(&parts, "session");
    bool is_of_wall = bytes_take_up_to(&run, 1);
    restore_counts(restoration, &run);
    restore_id(restoration, &session);
    restore_receipts(restoration, bytes_take_word(&session), &session);
    if (session.left > 0)
        broker_session_restore_news(&restoration->state->broker_session, &session);
    ByteReader offsets = part_named(&parts, "offsets");
    clock_offsets_restore(&restoration->state->offsets, &offsets);
    Table memories = list_memories(restoration, &parts, in);
    in->is_broken |= !bytes_are_spent(&run) || !bytes_are_spent(&session);
    if (in->is_broken)
        return true;
    if (!check_meanings(restoration, &memories) || !check_clock(restoration, is_of_wall))
        return false;
    read_events(restoration, &parts, in);

    ByteReader clock = part_named(&parts, "clock");
    if (clock.is_broken)
        return true;
    if (!restore_clock(restoration, &clock))
        return false;
    in->is_broken |= !bytes_are_spent(&clock);
    read_memories(restoration, &memories, part_named(&parts, "types"), in);
    return true;
}
