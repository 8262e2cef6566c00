#include "pcpn/ml/lacking.h"

#include "pcpn/base/text.h"

/* Each name has a space on both sides. */
static const struct {
    const char *feature, *names;
} lacking[] = {
    {"sockets (Comms/CPN)",
     " ConnManagementLayer MessagingLayer CommsLayer EncodeDecodeFunctions openConnection "
     "acceptConnection closeConnection send receive canreceive stringEncode stringDecode "
     "integerEncode integerDecode Socket INetSock NetHostDB "},
    {"the Java extensions of CPN Tools",
     " LA MSC Visualize Gantt Graph ShowString GetString SceneBeans CPN'Extension JavaExecute "},
    {"state-space queries in ML (see 'pcpn explore')",
     " Mark Bind PI TI Node Arc Scc OGSet OGtoGraphviz CalculateOccGraph CalculateSccGraph "
     "EntireGraph EntireGraphCalculated NoLimit InitNode NoOfNodes NoOfArcs NoOfSecs "
     "NodeDescriptor "
     "ArcDescriptor SearchNodes SearchAllNodes PredNodes PredAllNodes EvalNodes EvalAllNodes "
     "SearchArcs SearchAllArcs PredArcs PredAllArcs EvalArcs EvalAllArcs SearchSccs SearchAllSccs "
     "PredAllSccs SourceNode DestNode OutNodes InNodes OutArcs InArcs ArcToBE ArcToTI BEToTI "
     "NodesInPath ArcsInPath Reachable AllReachable SccReachable Terminal FullyProcessed "
     "DeadMarking ListDeadMarkings ListDeadTIs ListLiveTIs ListHomeMarkings ListHomeScc "
     "HomeMarking "
     "HomeSpace InitialHomeMarking HomeMarkingExists UpperInteger LowerInteger UpperMultiSet "
     "LowerMultiSet TIsDead BEsDead TIsLive BEsLive SccTerminal SccTrivial SccToNodes NodeToScc "
     "st_Node st_Arc st_BE st_TI st_PI st_Mark eval_node eval_arc "},
    {"a way to load a file from within an expression", " use "},
    {"processes", " Unix Posix "},
    {"this part of the SML/NJ library",
     " BinaryMapFn BinarySetFn RedBlackMapFn RedBlackSetFn SplayMapFn SplaySetFn ListMapFn "
     "ListSetFn HashTableFn IntBinaryMap IntBinarySet Word Word8 Word31 Word32 Word64 LargeWord "
     "Word8Vector Word8Array Int31 Int32 Int64 Byte "
     "BinIO CharVector CharArray RealArray Array2 ArraySlice VectorSlice Timer Rand "
     "HashTable HashString Format SMLofNJ Compiler Control CM Unsafe "},
    {"access to the simulator of CPN Tools",
     " CPN'Sim CPN'Env CPN'Settings CPN'Options CPN'debug inst "},
};

const char *lacking_feature(const char *name)
{
    if (strncmp(name, "0w", 2) == 0 || string_equal(name, "word"))
        return "the type 'word'";
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        for (const char *at = lacking[i].names; (at = strstr(at + 1, name));)
            if (at[-1] == ' ' && at[length] == ' ')
                return lacking[i].feature;
    return NULL;
}
