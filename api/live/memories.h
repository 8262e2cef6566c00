/* Which places of a model's net hold what each of its patterns remembers. */
#ifndef API_LIVE_MEMORIES_H
#define API_LIVE_MEMORIES_H

#include "api/document.h"

typedef struct NamedPlace {
    const char *name; /* on its page */
    uint32_t place;
} NamedPlace;

typedef struct Memory {
    const char *name;
    const Pattern *pattern; /* NULL, and the name "", for the places that all patterns share */
    VEC(NamedPlace) places;
} Memory;

/* The shared one, and then the patterns' in their order. Each place is in one of them. */
typedef VEC(Memory) Memories;

/* The net must take a stream of events. */
Memories memories_of(Arena *arena, const Model *model, const Playable *playable);

/* NO_PLACE if it has none of that name. */
uint32_t memory_place(const Memory *memory, const char *name);

#endif
