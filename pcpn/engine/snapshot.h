/* The tokens of a run's places as bytes that another process can take up.
 *
 * Values are written by their types, so nothing depends on where they lie in a heap, and whatever
 * is read back is a value of the right type. Unlike packing.h, it may be given any bytes. It is for
 * the nets of models, whose tokens hold no references or functions and whose runs draw nothing. */
#ifndef PCPN_ENGINE_SNAPSHOT_H
#define PCPN_ENGINE_SNAPSHOT_H

#include "pcpn/engine/run.h"
#include "pcpn/engine/saved_types.h"

/* False if a token holds what cannot be written. */
bool snapshot_write(Text *out, const Run *run, uint32_t place);

/* For those who write tokens piece by piece. A place is their number, and then for each its time
 * stamp and its value. A part's words lie scattered over those of the whole. */
bool snapshot_write_value(Text *out, const Heap *heap, const Layout *layout, const Word *value);
void snapshot_gather(const LayoutPart *part, const Word *whole, Word *words);

/* Replaces the place's tokens with saved ones of that type. The run must have been reset, with its
 * clock at the saved time, and have taken no step since. Bytes that are no tokens of the place
 * leave the reader broken, and the run fit only for another reset. */
void snapshot_read(ByteReader *in, SavedType *type, Run *run, uint32_t place);

#endif
