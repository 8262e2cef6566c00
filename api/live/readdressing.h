/* Who gets the events that were waiting when a state was saved.
 *
 * They go to the same action; or else to one of the same kind for the same type, which is that
 * action edited; or else, if it has been removed, still by the saved one. */
#ifndef API_LIVE_READDRESSING_H
#define API_LIVE_READDRESSING_H

#include "api/live/live_state.h"

/* Moves the outboxes to the state's recipients, to which it may add. The arena is for scratch. */
void readdress(Arena *arena, LiveState *state, const Recipients *saved, Location at);

#endif
