/* Takes up a live run from its state file, whatever has happened to the model in between. */
#ifndef API_LIVE_RESUMPTION_H
#define API_LIVE_RESUMPTION_H

#include "api/live/state_file.h"

/* The state must be new. False after reporting why not. */
bool resume(Restoration *restoration, const Frames *frames, int format);

#endif
