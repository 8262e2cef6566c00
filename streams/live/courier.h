/* Takes complex events from outboxes to their recipients. Each recipient gets its own in order, and
 * one that fails is tried again after ever longer pauses, without holding up the others. */
#ifndef STREAMS_LIVE_COURIER_H
#define STREAMS_LIVE_COURIER_H

#include "streams/live/broker.h"
#include "streams/live/outbox.h"
#include "streams/live/transfers.h"

typedef enum Means { BY_MQTT, BY_WEBHOOK, BY_MAIL } Means;

typedef struct Recipient {
    Means means;
    const char *label;   /* for the log, so it holds no secret */
    const char *action;  /* its text in the model; NULL for --publish */
    const bool *wants;   /* by type of event */
    bool is_on;          /* else it gets nothing new, and what it has waits */
    const char *address; /* a topic or a URL, with blanks */
    const char *token;   /* of a webhook; may be NULL */
    int qos;
    bool is_retained;
    Mail mail; /* with blanks; without a body, the event is written out */

    Outbox outbox;
    size_t settled; /* how many of its oldest need no more trying; for the owner to drop */
    uint64_t delivered;
    Troubles refusals, overflows;

    Transfer *transfer;
    double due, pause;
} Recipient;

typedef VEC(Recipient) Recipients;

typedef struct Courier Courier;

/* The broker is NULL if nothing goes by MQTT. The ids of the messages start with `run_id`. Returns
 * NULL after reporting why. */
Courier *courier_open(Arena *arena, Recipients *recipients, Broker *broker, const char *run_id,
                      const Secrets *secrets, const Logbook *log, Diagnostics *diagnostics);

/* Does what can be done at once. Returns whether it should be called again very soon. */
bool courier_proceed(Courier *courier);

#endif
