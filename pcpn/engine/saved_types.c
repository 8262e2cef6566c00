#include "pcpn/engine/saved_types.h"

/* A kind is saved as its position here. No other kind of value can be saved. */
static const LayoutKind KINDS[] = {LAYOUT_INT,   LAYOUT_INTINF, LAYOUT_REAL,
                                   LAYOUT_CHAR,  LAYOUT_STRING, LAYOUT_RECORD,
                                   LAYOUT_UNION, LAYOUT_BOXED,  LAYOUT_LIST};

/* Writing */

uint64_t type_number(TypeNumbers *numbers, const Layout *layout)
{
    uintptr_t key = (uintptr_t)layout;
    uint64_t *number = table_get_bytes(&numbers->by_layout, &key, sizeof key);
    if (!number) {
        number = NEW(numbers->arena, uint64_t);
        *number = numbers->layouts.count;
        vec_push(numbers->arena, &numbers->layouts, layout);
        table_put_bytes(numbers->arena, &numbers->by_layout, &key, sizeof key, number);
    }
    return *number;
}

static void put_reference(Text *out, TypeNumbers *numbers, const Layout *layout)
{
    bytes_put_word(out, layout ? type_number(numbers, layout) + 1 : 0);
}

void saved_types_write(Text *out, TypeNumbers *numbers)
{
    Text types = {.arena = numbers->arena};
    for (size_t i = 0; i < numbers->layouts.count; i++) { /* which grows as parts are met */
        const Layout *layout = numbers->layouts.items[i];
        size_t kind = 0;
        while (kind < COUNT_OF(KINDS) && KINDS[kind] != layout->kind)
            kind++;
        bytes_put_word(&types, kind);
        put_reference(&types, numbers, layout->element);
        bytes_put_word(&types, layout->parts.count);
        vec_each (part, &layout->parts) {
            bytes_put_string(&types, part->name);
            put_reference(&types, numbers, part->layout);
        }
    }
    bytes_put_word(out, numbers->layouts.count);
    text_append_bytes(out, text_string(&types), types.length);
}

/* Reading */

static SavedType *take_reference(ByteReader *in, const SavedTypes *types)
{
    uint64_t number = bytes_take_up_to(in, types->count);
    return number > 0 ? &types->items[number - 1] : NULL;
}

SavedTypes saved_types_read(ByteReader *in, Arena *arena)
{
    SavedTypes types = {0};
    for (uint64_t left = bytes_take_up_to(in, in->left / WORD_BYTES); left > 0; left--)
        vec_push(arena, &types, {0});
    vec_each (type, &types) {
        type->kind = KINDS[bytes_take_up_to(in, COUNT_OF(KINDS) - 1)];
        type->element = take_reference(in, &types);
        for (uint64_t left = bytes_take_word(in); left > 0 && !in->is_broken; left--) {
            const char *name = bytes_take_string(in, arena);
            vec_push(arena, &type->parts, {name ? name : "", .type = take_reference(in, &types)});
        }
    }
    return types;
}

/* Fitting */

/* True if that pairs off all the parts of one of the two, each with a part of its own. */
static bool pair_by_name(SavedType *type, const Layout *layout)
{
    size_t paired = 0;
    vec_each (part, &type->parts) {
        part->fits = layout_part_named(layout, part->name);
        for (const SavedPart *earlier = type->parts.items; part->fits && earlier < part; earlier++)
            if (earlier->fits == part->fits)
                return false;
        paired += part->fits != NULL;
    }
    return paired == type->parts.count || paired == layout->parts.count;
}

static bool pair_parts(SavedType *type, const Layout *layout)
{
    bool has_as_many = type->parts.count == layout->parts.count;
    if ((has_as_many || layout->kind == LAYOUT_UNION) && pair_by_name(type, layout))
        return true;
    for (size_t i = 0; has_as_many && i < type->parts.count; i++)
        type->parts.items[i].fits = &layout->parts.items[i];
    return has_as_many;
}

bool saved_type_fit(SavedType *type, const Layout *layout)
{
    if (type->fitted != layout) {
        bool is_widened = type->kind == LAYOUT_INT && layout->kind == LAYOUT_INTINF;
        bool fits = (type->kind == layout->kind || is_widened) && pair_parts(type, layout);
        type->fitted = fits ? layout : NULL;
    }
    return type->fitted != NULL;
}

SavedType saved_type_of(Arena *arena, const Layout *layout)
{
    SavedType type = {.kind = layout->kind};
    if (layout->element) {
        SavedType element = saved_type_of(arena, layout->element);
        type.element = arena_copy(arena, &element, sizeof element);
    }
    vec_each (part, &layout->parts) {
        SavedType inner = part->layout ? saved_type_of(arena, part->layout) : (SavedType){0};
        vec_push(arena, &type.parts,
                 {part->name, part->layout ? arena_copy(arena, &inner, sizeof inner) : NULL, part});
    }
    type.fitted = layout;
    return type;
}

bool layout_is_same_or_wider(const Layout *was, const Layout *is)
{
    if (!was || !is)
        return was == is;
    if (was->kind == LAYOUT_INT && is->kind == LAYOUT_INTINF)
        return true;
    if (was->kind != is->kind || was->parts.count != is->parts.count)
        return false;
    for (size_t i = 0; i < was->parts.count; i++)
        if (!layout_is_same_or_wider(was->parts.items[i].layout, is->parts.items[i].layout))
            return false;
    return layout_is_same_or_wider(was->element, is->element);
}
