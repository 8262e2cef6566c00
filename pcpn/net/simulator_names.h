/* Names that the simulator of CPN Tools 4 cannot leave to a net, as lists with spaces between.
 * It refuses the reserved words. The others break the code that it generates from the net. */
#ifndef PCPN_NET_SIMULATOR_NAMES_H
#define PCPN_NET_SIMULATOR_NAMES_H

#define SIMULATOR_WORDS                                                                        \
    "not eqtype include sharing o ref print int bool real unit string true false NONE SOME "   \
    "empty color colset action all colorset declare globref index input list output product "  \
    "record subset by var time step ms tms size Node Arc Scc Impartial Fair Just No_Fairness " \
    "EntireGraph NoLimit"

/* A colour set is a structure, and would hide these. */
#define SIMULATOR_STRUCTURES "IntInf List ListUtils String TextIO"

/* In a pattern these are constructors, so nothing can be bound to them. */
#define SIMULATOR_EXCEPTIONS                                                                     \
    "BindFailure BindFailureGenAll BindFatalFailure BoundGroup Compile ConfidenceIntervalExn "   \
    "DupConnNameExn ElementMissingExn IllegalName IntInfToRealExn InternalError NotValidDirExn " \
    "RealToIntInfExn Subtract UnsupportedArch no_singleton"

/* Its code raises or matches these. */
#define SIMULATOR_CONSTRUCTORS                                                                    \
    "Bind BindFailure BindFailureGenAll BindFatalFailure BoundGroup EQUAL GREATER InternalError " \
    "LESS Match"

/* It binds a record's field to the label with CPN' in front, and these are taken. */
#define SIMULATOR_LABELS "Cancel CancelManBind CancelPickBind Error Stop concat"

#endif
