#include "pcpn/engine/snapshot.h"

#include "pcpn/runtime/bignum.h"

#include <limits.h>

/* Lists are walked in a loop, and the trees in a model's net are balanced. */
enum { DEEPEST = 200 };

void snapshot_gather(const LayoutPart *part, const Word *whole, Word *words)
{
    words[0] = (Word){0}; /* a part may have no words */
    for (size_t i = 0; i < part->layout->width; i++)
        words[i] = whole[part->columns[i]];
}

static void scatter(const LayoutPart *part, const Word *words, Word *whole)
{
    for (size_t i = 0; i < part->layout->width; i++)
        whole[part->columns[i]] = words[i];
}

/* Writing */

static bool write_value(Text *out, const Heap *heap, const Layout *layout, const Word *value,
                        int depth);

static bool write_part(Text *out, const Heap *heap, const LayoutPart *part, const Word *whole,
                       int depth)
{
    Word words[WIDTH_LIMIT];
    if (!part->layout)
        return true;
    snapshot_gather(part, whole, words);
    return write_value(out, heap, part->layout, words, depth);
}

static void write_big(Text *out, const Heap *heap, Word big)
{
    bytes_put_word(out, big_is_small(big.integer) ? big.bits : (uint64_t)BIG_BASE);
    if (big_is_small(big.integer))
        return;
    big_write(out, heap, big);
    text_append_char(out, '\0');
}

static bool write_list(Text *out, const Heap *heap, const Layout *layout, Word list, int depth)
{
    size_t length = 0;
    for (uint64_t cell = list.ref; cell; cell = heap->words[cell + LIST_TAIL].ref)
        length++;
    bytes_put_word(out, length);
    for (uint64_t cell = list.ref; cell; cell = heap->words[cell + LIST_TAIL].ref)
        if (!write_value(out, heap, layout->element, &heap->words[cell + LIST_HEAD], depth))
            return false;
    return true;
}

static bool write_value(Text *out, const Heap *heap, const Layout *layout, const Word *value,
                        int depth)
{
    if (depth++ > DEEPEST)
        return false;
    switch (layout->kind) {
    case LAYOUT_INT:
    case LAYOUT_REAL:
    case LAYOUT_CHAR:
        bytes_put_word(out, value->bits);
        return true;
    case LAYOUT_INTINF:
        write_big(out, heap, *value);
        return true;
    case LAYOUT_STRING: {
        Bytes bytes = heap_bytes(heap, *value);
        bytes_put_span(out, (ByteReader){bytes.start, bytes.length, false});
        return true;
    }
    case LAYOUT_RECORD:
        vec_each (part, &layout->parts)
            if (!write_part(out, heap, part, value, depth))
                return false;
        return true;
    case LAYOUT_UNION:
        bytes_put_word(out, layout_has_tag(layout) ? value->bits : 0);
        return write_part(out, heap, layout_constructor(layout, value), value, depth);
    case LAYOUT_BOXED:
        return write_value(out, heap, layout->element, &heap->words[value->ref], depth);
    case LAYOUT_LIST:
        return write_list(out, heap, layout, *value, depth);
    default:
        return false;
    }
}

bool snapshot_write_value(Text *out, const Heap *heap, const Layout *layout, const Word *value)
{
    return write_value(out, heap, layout, value, 0);
}

bool snapshot_write(Text *out, const Run *run, uint32_t place)
{
    const Store *store = run_store(run, place);
    bytes_put_word(out, store->count);
    for (uint32_t row = 0; store->count > 0 && row < store->row_count; row++) {
        if (store_stamp(store, row) == VACANT)
            continue;
        bytes_put_word(out, (uint64_t)store_stamp(store, row));
        if (!write_value(out, store->heap, store->plan->layout, store_row(store, row), 0))
            return false;
    }
    return true;
}

/* Reading. The heap may move whenever it allocates, so values are built outside it. */

static void read_value(ByteReader *in, SavedType *type, Machine *machine, const Layout *layout,
                       Word *value, int depth);

static void read_part(ByteReader *in, SavedPart part, Machine *machine, Word *whole, int depth)
{
    Word words[WIDTH_LIMIT];
    in->is_broken |= !part.fits || !part.fits->layout != !part.type;
    if (in->is_broken || !part.type)
        return;
    read_value(in, part.type, machine, part.fits->layout, words, depth);
    scatter(part.fits, words, whole);
}

static void read_big(ByteReader *in, Machine *machine, Word *big)
{
    big->bits = bytes_take_word(in);
    if (big_is_small(big->integer))
        return;
    const char *end = memchr(in->next, '\0', in->left);
    const char *digits = in->next + (end && *in->next == '~');
    in->is_broken |= !end || digits == end || digits + strspn(digits, "0123456789") != end ||
                     !big_from_digits(machine, digits, 10, digits > in->next, big);
    if (!in->is_broken)
        *in = (ByteReader){end + 1, in->left - (size_t)(end + 1 - in->next), false};
}

/* A new object with the layout's element, after `start` words that are zero. */
static uint64_t read_object(ByteReader *in, SavedType *element, Machine *machine,
                            const Layout *layout, size_t start, int depth)
{
    Word words[WIDTH_LIMIT + LIST_HEAD];
    size_t size = start + layout->element->width;
    words[0].bits = 0;
    read_value(in, element, machine, layout->element, words + start, depth);
    uint64_t object = heap_allocate(&machine->heap, layout->shape, size);
    memcpy(&machine->heap.words[object], words, size * sizeof(Word));
    return object;
}

static void read_list(ByteReader *in, SavedType *element, Machine *machine, const Layout *layout,
                      Word *list, int depth)
{
    uint64_t last = 0;
    for (uint64_t left = bytes_take_up_to(in, TOKEN_LIMIT); left > 0 && !in->is_broken; left--) {
        uint64_t cell = read_object(in, element, machine, layout, LIST_HEAD, depth);
        (last ? &machine->heap.words[last + LIST_TAIL] : list)->ref = cell;
        last = cell;
    }
}

static void read_union(ByteReader *in, const SavedType *type, Machine *machine, Word *value,
                       int depth)
{
    const Layout *layout = type->fitted;
    uint64_t tag = bytes_take_word(in);
    in->is_broken |= tag >= type->parts.count;
    if (in->is_broken)
        return;
    SavedPart constructor = type->parts.items[tag];
    if (constructor.fits && layout_has_tag(layout))
        value->integer = constructor.fits - layout->parts.items;
    read_part(in, constructor, machine, value, depth);
}

/* A field may be of the record's own saved type, and fit it to another layout on the way. */
static void read_record(ByteReader *in, SavedType *type, Machine *machine, Word *value, int depth)
{
    const Layout *layout = type->fitted;
    vec_each (field, &type->parts) {
        in->is_broken |= !saved_type_fit(type, layout);
        read_part(in, *field, machine, value, depth);
    }
}

static void read_value(ByteReader *in, SavedType *type, Machine *machine, const Layout *layout,
                       Word *value, int depth)
{
    memset(value, 0, layout->width * sizeof(Word));
    in->is_broken |= depth++ > DEEPEST || !type || !saved_type_fit(type, layout);
    if (in->is_broken)
        return;
    switch (type->kind) {
    case LAYOUT_INT:
    case LAYOUT_REAL:
        value->bits = bytes_take_word(in);
        if (layout->kind == LAYOUT_INTINF)
            *value = big_from_int(&machine->heap, value->integer);
        break;
    case LAYOUT_CHAR:
        value->bits = bytes_take_up_to(in, UCHAR_MAX);
        break;
    case LAYOUT_INTINF:
        read_big(in, machine, value);
        break;
    case LAYOUT_STRING: {
        ByteReader bytes = bytes_take_span(in);
        *value = heap_intern(&machine->heap, bytes.left > 0 ? bytes.next : "", bytes.left);
        break;
    }
    case LAYOUT_RECORD:
        read_record(in, type, machine, value, depth);
        break;
    case LAYOUT_UNION:
        read_union(in, type, machine, value, depth);
        break;
    case LAYOUT_BOXED:
        value->ref = read_object(in, type->element, machine, layout, 0, depth);
        break;
    case LAYOUT_LIST:
        read_list(in, type->element, machine, layout, value, depth);
        break;
    default:
        in->is_broken = true;
    }
}

void snapshot_read(ByteReader *in, SavedType *type, Run *run, uint32_t place)
{
    Marking *marking = &run->machine->marking;
    Store *store = &marking->stores[place];
    const StorePlan *plan = store->plan;
    Word token[WIDTH_LIMIT + 1];
    store_clear(store);
    for (uint64_t left = bytes_take_up_to(in, plan->single ? 1 : TOKEN_LIMIT); left > 0; left--) {
        int64_t stamp = (int64_t)bytes_take_word(in);
        in->is_broken |= plan->timed ? !big_is_small(stamp) : stamp != ALWAYS_READY;
        read_value(in, type, run->machine, plan->layout, token, 0);
        if (in->is_broken)
            return;
        token[store->width].integer = stamp;
        store_add(store, plan, token, marking->clock.integer, false);
    }
}
