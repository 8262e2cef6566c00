/* The event interface: where a net takes and gives events, and what they are called outside.
 *
 * It is kept in the net as one ordinary ML declaration, so that it survives CPN Tools.
 *
 * Both places hold a union with one constructor for each event type. A constructor carries a
 * record with a label for each field, or nothing if the type has no fields. A field is a bool, an
 * int, an intinf, a real or a string; one that may be null is a union of two constructors, one
 * with such a value and one without. The clock counts milliseconds. */
#ifndef PCPN_NET_INTERFACE_H
#define PCPN_NET_INTERFACE_H

#include "pcpn/net/event.h"
#include "pcpn/net/net.h"

/* The history that a scenario resamples; all 0 if it does not. */
typedef struct Blocks {
    int64_t in_file;
    double in_run;
    int64_t choices; /* for each block of a run, since it keeps its time of day */
} Blocks;

/* How many independent runs the history is worth at least. By Hoeffding's bound, the variance that
 * it leaves in a mean over runs is at most that of one run, divided by this. */
double blocks_worth(Blocks blocks);

/* Places go by "Page.Place" in ML names. A name is "" where the net has no such part. */
typedef struct EventInterface {
    const char *input;  /* timed tokens (number, event), numbered from 1 in order of arrival */
    const char *output; /* tokens (number, time, event); the numbers give the order */
    const char *end;    /* the breakpoint that ends a net which holds or makes its own input */
    EventTypes types;
    Blocks blocks;
} EventInterface;

/* Appends the declaration that saves the interface. */
void interface_declare(Net *net, const EventInterface *interface);

/* Reads it back. Returns NULL if the net has none, or after reporting a damaged one. */
EventInterface *interface_read(Arena *arena, const Net *net, Diagnostics *diagnostics);

#endif
