/* Format 1 names nothing. It starts with a hash of the net's text, which cannot be worked out any
 * more, and has the recipients and the places in the order that the model gave them then. So it is
 * read as if it were of this model, and accepted if every byte fits. */
#include "api/live/state_file.h"

#include "pcpn/engine/snapshot.h"

/* The records do not say what went into the outbox, so it is filled again with what was on then. */
static void read_recipient(const Restoration *restoration, const char *label, ByteReader *in)
{
    size_t count = restoration->codec.types->count;
    bool is_on = bytes_take_up_to(in, 1), *wants = NEW_ARRAY(restoration->arena, bool, count);
    for (size_t i = 0; i < count; i++)
        wants[i] = bytes_take_up_to(in, 1);
    restore_recipient(restoration, (Recipient){.label = label, .wants = wants, .is_on = is_on}, in);
}

/* An int that has become a long since has the same bytes. */
static void read_places(const Restoration *restoration, ByteReader *in)
{
    Run *run = simulation_run(restoration->state->simulation);
    TypeNumbers numbers = {.arena = restoration->arena};
    for (uint32_t place = 0; place < run->net->places.count; place++)
        (void)type_number(&numbers, run_store(run, place)->plan->layout);
    Text table = {.arena = restoration->arena};
    saved_types_write(&table, &numbers);
    ByteReader written = bytes_of(&table);
    SavedTypes types = saved_types_read(&written, restoration->arena);

    for (uint32_t place = 0; place < run->net->places.count; place++) {
        uint64_t type = type_number(&numbers, run_store(run, place)->plan->layout);
        snapshot_read(in, &types.items[type], run, place);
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
