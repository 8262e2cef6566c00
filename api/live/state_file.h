/* The snapshot in a state file. The frames after it hold the records of live_state.c.
 *
 * In format 2 it is a series of parts, each a name and a span, in the words of base/bytes.h. A
 * reader passes over parts that it does not know. Nothing in it needs the model to be understood:
 *
 *     events     the types of event; all events in the file, in records too, go by this list
 *     run        which clock it goes by, its latest time, and how many events it took and emitted
 *     session    the run's id, which names its session at the broker, and our side of that
 *     offsets    how far the clocks of sources are off; may be absent
 *     delivery   one for each recipient: its label, and the events that wait for it
 *     held       the events that the clock has not reached
 *     clock      the time, and how many events the net has had; absent until the run has begun
 *     memory     one for each of memories.h: the pattern's name and meaning, and then for each
 *                place its name, the number of its type and its tokens, if the run has begun
 *     types      the types of the tokens, as in engine/saved_types.h
 *
 * The records name each event that goes into an outbox, so what is undelivered does not depend on
 * the patterns giving it again. */
#ifndef API_LIVE_STATE_FILE_H
#define API_LIVE_STATE_FILE_H

#include "api/live/live_state.h"

/* False if a token holds what cannot be saved. */
bool state_file_write(LiveState *state, Text *out);

typedef struct Restoration {
    LiveState *state; /* a new one, without recipients; it gets those that were saved */
    Arena *arena;     /* for what is needed only meanwhile */
    Location at;
    EventCodec codec;          /* of the saved events; set by reading */
    VEC(const char *) emptied; /* the patterns that cannot use what they had remembered */
} Restoration;

/* Both return false after reporting why, and break the reader on bytes that do not fit. */
bool state_file_read(Restoration *restoration, ByteReader *in);
bool state_file_read_format_1(Restoration *restoration, const Recipients *asked, ByteReader *in);

/* The pieces that both formats have. */

Event restore_input(const Restoration *restoration, ByteReader *in);
void restore_id(const Restoration *restoration, ByteReader *in);
void restore_counts(const Restoration *restoration, ByteReader *in);
void restore_receipts(const Restoration *restoration, uint64_t count, ByteReader *in);
void restore_held(const Restoration *restoration, ByteReader *in);

/* It takes an outbox. */
void restore_recipient(const Restoration *restoration, Recipient recipient, ByteReader *in);

/* Begins the run, after the held events have been restored. False after reporting why not. */
bool restore_clock(const Restoration *restoration, ByteReader *in);

#endif
