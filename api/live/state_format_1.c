/* Format 1 names nothing. It starts with a hash of the net's text, which cannot be worked out any
 * more, and has the recipients and the places in the order that the model gave them then. So it is
 * read as if it were of this model, and accepted if every byte fits. */
#include "api/live/state_file.h"

#include "pcpn/engine/snapshot.h"
#include "pcpn/runtime/bignum.h"

/* The records do not say what went into the outbox, so it is filled again with what was on then. */
static void read_recipient(const Restoration *restoration, const char *label, ByteReader *in)
{
    size_t count = restoration->codec.types->count;
    bool is_on = bytes_take_up_to(in, 1), *wants = NEW_ARRAY(restoration->arena, bool, count);
    for (size_t i = 0; i < count; i++)
        wants[i] = bytes_take_up_to(in, 1);
    restore_recipient(restoration, (Recipient){.label = label, .wants = wants, .is_on = is_on}, in);
}

/* Places */

typedef struct PlaceReader {
    Run *run;
    ByteReader *in;
    Arena *arena;
    TypeNumbers numbers;
    SavedTypes types;
} PlaceReader;

/* The types were those of today, except that an int may have become a long, of the same bytes. */
static void assume_types(PlaceReader *reader)
{
    for (uint32_t place = 0; place < reader->run->net->places.count; place++)
        (void)type_number(&reader->numbers, run_store(reader->run, place)->plan->layout);
    Text table = {.arena = reader->arena};
    saved_types_write(&table, &reader->numbers);
    ByteReader written = bytes_of(&table);
    reader->types = saved_types_read(&written, reader->arena);
}

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

/* A look's events now end with the number of their arrival. Their times, made negative, stand in
 * for that: those put them in their old order, and before all events to come. */
static void number_arrivals(const Store *events)
{
    enum { TIME = 1 };
    const LayoutPart *parts = events->plan->layout->parts.items;
    size_t arrival = vec_last(&events->plan->layout->parts).columns[0];
    for (uint32_t row = 0; events->count > 0 && row < events->row_count; row++) {
        Word *token = store_row(events, row);
        if (store_stamp(events, row) != VACANT)
            token[arrival].integer = token[parts[TIME].columns[0]].integer - (INT64_C(1) << 62);
    }
}

/* The window whose batches of held values now follow the local calendar; or NULL. */
static const Window *local_held_window(const Pattern *pattern)
{
    const Window *window = pattern && pattern->from.items[0].hold ? pattern_window(pattern) : NULL;
    return window && window->ends != ENDS_ELAPSED ? window : NULL;
}

static void read_memory(PlaceReader *reader, const Memory *memory)
{
    vec_each (named, &memory->places) {
        if (starts_with(named->name, "Gap_in_")) /* new, and empty between events */
            continue;
        bool has_arrivals = memory->pattern && memory->pattern->looks.count > 0 &&
                            starts_with(named->name, "Arrived_");
        const Layout *layout = run_store(reader->run, named->place)->plan->layout;
        SavedType type = reader->types.items[type_number(&reader->numbers, layout)];
        if ((has_arrivals ||
             (local_held_window(memory->pattern) && string_equal(named->name, "Window"))) &&
            saved_type_fit(&type, layout)) {
            type.parts.items =
                arena_copy(reader->arena, type.parts.items, type.parts.count * sizeof(SavedPart));
            type.parts.count--;
        }
        snapshot_read(reader->in, &type, reader->run, named->place);
        if (has_arrivals)
            number_arrivals(run_store(reader->run, named->place));
    }
}

/* Tokens whose meaning has changed */

/* NULL if the pattern has no such place, or one whose tokens are no tuples. */
static const Store *tuples_on(const PlaceReader *reader, const Memory *memory, const char *name)
{
    vec_each (named, &memory->places)
        if (string_equal(named->name, name) &&
            run_store(reader->run, named->place)->plan->layout->kind == LAYOUT_RECORD)
            return run_store(reader->run, named->place);
    return NULL;
}

/* NULL if the row is vacant. */
static Word *token_in(const Store *store, uint32_t row)
{
    return store->count > 0 && store_stamp(store, row) != VACANT ? store_row(store, row) : NULL;
}

/* Each change of a held value now ends with the time at which it was made, and the back edge of a
 * signal goes by those times. Both were one length later. See translate/signals.c. */
static void date_changes(const PlaceReader *reader, const Memory *memory, int64_t length)
{
    enum { BACK_EDGE = 1, SINCE = 1 };
    const Store *changes = tuples_on(reader, memory, "Window");
    const Store *groups = tuples_on(reader, memory, "Groups");
    Word *token;
    for (uint32_t row = 0; row < changes->row_count; row++)
        if ((token = token_in(changes, row)))
            token[changes->width - 1] =
                big_from_int(changes->heap, store_stamp(changes, row) - length);
    vec_each (signal, &groups->plan->layout->parts) {
        if (signal->layout->kind != LAYOUT_RECORD)
            continue;
        const LayoutPart *edge = &signal->layout->parts.items[BACK_EDGE];
        size_t since = signal->columns[edge->columns[edge->layout->parts.items[SINCE].columns[0]]];
        for (uint32_t row = 0; row < groups->row_count; row++)
            if ((token = token_in(groups, row)) && big_is_small(token[since].integer))
                token[since] = big_from_int(groups->heap, token[since].integer - length);
    }
}

/* The words of so many parts from `first` on, as the key of a table. */
static Text key_of(Arena *arena, const Layout *layout, const Word *token, size_t first,
                   size_t count)
{
    Text key = {.arena = arena};
    for (size_t i = first; i < first + count && i < layout->parts.count; i++)
        for (size_t word = 0; word < layout->parts.items[i].layout->width; word++)
            bytes_put_word(&key, token[layout->parts.items[i].columns[word]].bits);
    return key;
}

/* By the keys of a group, the sum of each word of its rows. A null is a word of 0. */
static Table add_up_rows(Arena *arena, const Store *window, size_t key_count)
{
    Table totals = {0};
    for (uint32_t row = 0; row < window->row_count; row++) {
        const Word *token = token_in(window, row);
        if (!token)
            continue;
        Text key = key_of(arena, window->plan->layout, token, 1, key_count);
        Word *sums = table_get_bytes(&totals, text_string(&key), key.length);
        if (!sums) {
            sums = NEW_ARRAY(arena, Word, window->width);
            table_put_bytes(arena, &totals, text_string(&key), key.length, sums);
        }
        for (size_t i = 1; i < window->width; i++)
            if (token[i].integer >= INT32_MIN && token[i].integer <= INT32_MAX)
                sums[i].integer += token[i].integer;
    }
    return totals;
}

/* A sum of ints that had wrapped would stay wrong after its rows have left. It is known by being
 * the low 32 bits of what those rows add up to. A row is its number, its keys and its values. */
static void unwrap_sums(const PlaceReader *reader, const Memory *memory)
{
    const Store *window = tuples_on(reader, memory, "Window");
    const Store *groups = tuples_on(reader, memory, "Groups");
    if (!window || !groups)
        return;
    size_t key_count = memory->pattern->keys.count;
    const Layout *layout = groups->plan->layout;
    Table totals = add_up_rows(reader->arena, window, key_count);
    for (uint32_t row = 0; row < groups->row_count; row++) {
        Word *group = token_in(groups, row);
        Text key = group ? key_of(reader->arena, layout, group, 0, key_count) : (Text){0};
        const Word *sums = group ? table_get_bytes(&totals, text_string(&key), key.length) : NULL;
        for (size_t slot = key_count; sums && slot < layout->parts.count; slot++) {
            const LayoutPart *part = &layout->parts.items[slot];
            for (size_t i = 0; part->layout->kind == LAYOUT_INTINF && i < window->width; i++)
                if (sums[i].integer != (int32_t)sums[i].bits &&
                    group[part->columns[0]].integer == (int32_t)sums[i].bits)
                    group[part->columns[0]] = big_from_int(groups->heap, sums[i].integer);
        }
    }
}

static void read_places(const Restoration *restoration, ByteReader *in)
{
    PlaceReader reader = {simulation_run(restoration->state->simulation), in, restoration->arena,
                          .numbers = {.arena = restoration->arena}};
    assume_types(&reader);
    vec_each (memory, &restoration->state->memories) {
        read_memory(&reader, memory);
        const Window *local = local_held_window(memory->pattern);
        if (local && !in->is_broken)
            date_changes(&reader, memory, local->length.milliseconds);
        else if (memory->pattern && !in->is_broken)
            unwrap_sums(&reader, memory);
    }
}

bool state_file_read_format_1(Restoration *restoration, const Recipients *asked, ByteReader *in)
{
    restoration->codec = restoration->state->codec;
    (void)bytes_take_word(in);
    restore_id(restoration, in);
    restore_counts(restoration, in);
    restore_receipts(restoration, in);
    vec_each (recipient, asked)
        read_recipient(restoration, recipient->label, in);
    restore_held(restoration, in);
    if (!bytes_take_up_to(in, 1))
        return true;
    if (!restore_clock(restoration, in))
        return false;
    in->is_broken |= time_take_bytes(in) != restoration->state->clock;
    read_places(restoration, in);
    return true;
}
