/* The complex events that one recipient has yet to confirm, oldest first. Each has the number that
 * it got when it was emitted, and the numbers rise. */
#ifndef STREAMS_LIVE_OUTBOX_H
#define STREAMS_LIVE_OUTBOX_H

#include "streams/live/event_bytes.h"

/* About a million events. */
enum { OUTBOX_BYTES_LIMIT = 64 * 1024 * 1024 };

typedef struct Outbox {
    const EventCodec *codec;
    Text bytes;
    size_t first, first_unsent; /* offsets in those */
    size_t count;
} Outbox;

typedef struct Parcel {
    uint64_t number;
    Event event; /* valid until the outbox or the codec is next used */
} Parcel;

void parcel_put_bytes(const EventCodec *codec, Text *out, Parcel parcel);

/* False if it is full. */
bool outbox_add(Outbox *outbox, Parcel parcel);

/* The oldest that is not on its way. False if there is none. */
bool outbox_peek(const Outbox *outbox, Parcel *parcel);

/* That one is now on its way. */
void outbox_send(Outbox *outbox);

/* None is on its way any more. */
void outbox_recall(Outbox *outbox);

/* Of the oldest; UINT64_MAX if it is empty. */
uint64_t outbox_first_number(const Outbox *outbox);

void outbox_drop_first(Outbox *outbox);

/* What was on its way is taken back as unsent. */
void outbox_save(const Outbox *outbox, Text *out);

/* Adds all that an outbox has saved, or one parcel. The codec is that of the saved bytes. */
void outbox_restore(Outbox *outbox, const EventCodec *codec, ByteReader *in);
void outbox_restore_parcel(Outbox *outbox, const EventCodec *codec, ByteReader *in);

#endif
