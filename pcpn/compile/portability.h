/* What pcpn runs but CPN Tools 4 refuses or mishandles, in a net's names and inscriptions. The
 * limits of its ML, such as 31-bit literals, are checked where ML is compiled. */
#ifndef PCPN_COMPILE_PORTABILITY_H
#define PCPN_COMPILE_PORTABILITY_H

#include "pcpn/compile/inscription.h"

typedef enum NameUse {
    NAMES_A_VALUE,
    NAMES_A_CONSTRUCTOR,
    NAMES_A_FIELD,
    NAMES_A_STRUCTURE,
    NAMES_ANOTHER_THING,
} NameUse;

/* Under as_cpn_tools, reports a name that CPN Tools does not let a net declare. */
void check_not_reserved(Compiler *compiler, Phrase name, NameUse use);

void check_portable_names(Compiler *compiler, const Net *net);
void check_portable_place(Compiler *compiler, const CheckedPlace *place);
void check_portable_replications(Compiler *compiler, const Net *net);

/* portable_transition.c */
void check_portable_transition(Compiler *compiler, const CheckedTransition *transition);

#endif
