/* The types of saved tokens, as a table in which each refers to its parts by number.
 *
 * A saved value is read by its saved type, and fitted into the type that its place has now. So a
 * whole number may have become wider, and fields and constructors may have been reordered or
 * renamed, though not both at once. */
#ifndef PCPN_ENGINE_SAVED_TYPES_H
#define PCPN_ENGINE_SAVED_TYPES_H

#include "pcpn/base/bytes.h"
#include "pcpn/base/table.h"
#include "pcpn/runtime/layout.h"

/* Start one as `TypeNumbers numbers = {.arena = arena}`. */
typedef struct TypeNumbers {
    Arena *arena;
    Table by_layout;
    VEC(const Layout *) layouts;
} TypeNumbers;

uint64_t type_number(TypeNumbers *numbers, const Layout *layout);

/* Writes those that have been numbered, and their parts. */
void saved_types_write(Text *out, TypeNumbers *numbers);

typedef struct SavedType SavedType;

typedef struct SavedPart {
    const char *name;
    SavedType *type;        /* NULL for a constructor without an argument */
    const LayoutPart *fits; /* set by saved_type_fit; NULL for a constructor that is gone */
} SavedPart;

struct SavedType {
    LayoutKind kind;
    VEC(SavedPart) parts;
    SavedType *element; /* of a list or a boxed union */
    const Layout *fitted;
};

typedef VEC(SavedType) SavedTypes;

SavedTypes saved_types_read(ByteReader *in, Arena *arena);

/* Pairs its parts with the layout's, without looking into them. False if it cannot be done. */
bool saved_type_fit(SavedType *type, const Layout *layout);

/* For bytes that are known to be of this layout, which must not be recursive. */
SavedType saved_type_of(Arena *arena, const Layout *layout);

/* Whether the bytes of a value of the first are those of the same value of the second. */
bool layout_is_same_or_wider(const Layout *was, const Layout *is);

#endif
