#include "streams/live/outbox.h"

static ByteReader bytes_from(const Outbox *outbox, size_t offset)
{
    return (ByteReader){text_string(&outbox->bytes) + offset, outbox->bytes.length - offset, false};
}

static Parcel take_parcel(const EventCodec *codec, ByteReader *in)
{
    uint64_t number = bytes_take_word(in);
    return (Parcel){number, event_take_bytes(codec, in)};
}

static size_t offset_after(const Outbox *outbox, size_t offset)
{
    ByteReader in = bytes_from(outbox, offset);
    (void)take_parcel(outbox->codec, &in);
    return outbox->bytes.length - in.left;
}

void parcel_put_bytes(const EventCodec *codec, Text *out, Parcel parcel)
{
    bytes_put_word(out, parcel.number);
    event_put_bytes(codec, out, &parcel.event);
}

bool outbox_add(Outbox *outbox, Parcel parcel)
{
    if (outbox->bytes.length - outbox->first > OUTBOX_BYTES_LIMIT)
        return false;
    parcel_put_bytes(outbox->codec, &outbox->bytes, parcel);
    outbox->count++;
    return true;
}

bool outbox_peek(const Outbox *outbox, Parcel *parcel)
{
    ByteReader in = bytes_from(outbox, outbox->first_unsent);
    if (in.left == 0)
        return false;
    *parcel = take_parcel(outbox->codec, &in);
    return true;
}

void outbox_send(Outbox *outbox)
{
    outbox->first_unsent = offset_after(outbox, outbox->first_unsent);
}

void outbox_recall(Outbox *outbox)
{
    outbox->first_unsent = outbox->first;
}

uint64_t outbox_first_number(const Outbox *outbox)
{
    ByteReader in = bytes_from(outbox, outbox->first);
    return outbox->count > 0 ? bytes_take_word(&in) : UINT64_MAX;
}

void outbox_drop_first(Outbox *outbox)
{
    outbox->count--;
    outbox->first = offset_after(outbox, outbox->first);
    if (outbox->first_unsent < outbox->first)
        outbox->first_unsent = outbox->first;
    size_t rest = outbox->bytes.length - outbox->first;
    if (rest > outbox->first)
        return;
    memmove(outbox->bytes.bytes, outbox->bytes.bytes + outbox->first, rest);
    text_truncate(&outbox->bytes, rest);
    outbox->first_unsent -= outbox->first;
    outbox->first = 0;
}

void outbox_save(const Outbox *outbox, Text *out)
{
    bytes_put_span(out, bytes_from(outbox, outbox->first));
}

void outbox_restore_parcel(Outbox *outbox, const EventCodec *codec, ByteReader *in)
{
    Parcel parcel = take_parcel(codec, in);
    in->is_broken =
        !parcel.event.type || !parcel.event.type->is_output || !outbox_add(outbox, parcel);
}

void outbox_restore(Outbox *outbox, const EventCodec *codec, ByteReader *in)
{
    for (ByteReader saved = bytes_take_span(in); saved.left > 0 && !in->is_broken;) {
        outbox_restore_parcel(outbox, codec, &saved);
        in->is_broken = saved.is_broken;
    }
}
