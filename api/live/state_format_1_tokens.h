/* How the tokens in a state of format 1 differ from those that today's nets have for the same
 * meaning. A change to the places of translated nets needs its counterpart here. */
#ifndef API_LIVE_STATE_FORMAT_1_TOKENS_H
#define API_LIVE_STATE_FORMAT_1_TOKENS_H

#include "api/live/memories.h"
#include "pcpn/engine/run.h"

typedef enum PlaceChange { PLACE_IS_SAME, PLACE_IS_NEW, PLACE_HAS_ONE_MORE_PART } PlaceChange;

PlaceChange format_1_change_of(const Memory *memory, const char *place);

/* Once a pattern's tokens have been read: fills in the parts that they lacked, and mends them. */
void format_1_convert_tokens(Arena *arena, Run *run, const Memory *memory);

/* Whether the pattern has counted events of which a condition was false, and would never take them
 * off again. */
bool format_1_has_miscounted(const Memory *memory);

/* Takes the last event out of the shared places, so that a pattern that starts empty does not take
 * it for a new one. */
void format_1_retire_event(Run *run, const Memory *shared);

#endif
