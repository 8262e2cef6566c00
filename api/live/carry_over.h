/* Moves what the patterns of an earlier model have remembered into the net of an edited one. */
#ifndef API_LIVE_CARRY_OVER_H
#define API_LIVE_CARRY_OVER_H

#include "api/live/live_state.h"

/* The state must have begun at the earlier one's clock, and have taken no step. It warns of each
 * pattern that starts empty. The earlier state is of no use afterwards. */
void carry_over_memories(Arena *arena, const LiveState *earlier, LiveState *state, Location at);

#endif
