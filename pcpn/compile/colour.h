/* Colour sets. Each is an ML type, and a structure of functions such as `legal` and `all`. */
#ifndef PCPN_COMPILE_COLOUR_H
#define PCPN_COMPILE_COLOUR_H

#include "pcpn/compile/compiler.h"
#include "pcpn/ml/colour_syntax.h"

typedef struct ColourSet {
    Compiler *compiler;
    const char *name;
    Location at;
    const ColourSyntax *syntax;
    VEC(struct ColourSet *) parts; /* as in the syntax; NULL where a part has no colour */
    Type *type;
    const Layout *layout; /* the type's, but with the set's own names and order of fields */
    bool timed;
    bool restricted;    /* not every value of the type belongs to it */
    Scope *structure;   /* its functions, and what they are written in terms of */
    const Fault *fault; /* set if its declaration failed */
} ColourSet;

/* These report what is wrong. A net variable's meaning is its colour set. */
void declare_colour_set(Compiler *compiler, const DeclarationSyntax *syntax);
void declare_net_variables(Compiler *compiler, const DeclarationSyntax *syntax);

/* These fail the current attempt. */
ColourSet *require_colour_set(Compiler *compiler, const char *name, Location at);

/* How many members it has; negative if they cannot be counted. */
int64_t colour_size(ColourSet *colour);

/* Writes and declares one of a set's functions. NULL if it has none of that name. */
Binding *supply_colour_function(void *colour_set, const char *name);

static inline Binding *colour_function(const ColourSet *colour, const char *name)
{
    return scope_find(colour->structure, VALUES, name);
}

#endif
