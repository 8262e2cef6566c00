/* Parses CPN ML by recursive descent, with precedence climbing for infix operators.
 * Every function fails the current attempt at the first syntax error. */
#ifndef PCPN_ML_PARSER_H
#define PCPN_ML_PARSER_H

#include "pcpn/base/table.h"
#include "pcpn/ml/lexer.h"
#include "pcpn/ml/syntax.h"

/* Brackets and other constructs within each other; each level costs several stack frames. */
enum { NESTING_LIMIT = 400 };

/* Which names are infix. It lasts from one declaration to the next; a zeroed one has none. */
typedef struct Fixity {
    const char *name;
    int precedence; /* negative for a name that is no longer infix */
    bool right;
    struct Fixity *hidden; /* the one to restore when its scope ends */
} Fixity;

typedef struct Fixities {
    Table by_name;
    VEC(Fixity *) declared;
} Fixities;

typedef struct Parser {
    Lexer lexer;
    Arena *arena;
    Fixities *fixities;
    int nesting;
    bool trusted; /* the library's own text, which may declare primitives */
} Parser;

Parser parser_start(Attempts *attempts, Fixities *fixities, const Source *source);

/* These read all the rest of the source. */
Expr *parse_whole_expression(Parser *parser);
Expr *parse_guard(Parser *parser); /* conditions with commas between are a list of them */
CodeSegment parse_code_segment(Parser *parser);

/* The next top-level declaration, or NULL at the end. An expression e stands for `val it = e`. */
Decl *parse_top_declaration(Parser *parser);

/* The parts of the grammar, for each other. */
Expr *parse_expression(Parser *parser);
Expr *parse_pattern(Parser *parser);
Expr *parse_atomic_pattern(Parser *parser);
TypeSyntax *parse_type(Parser *parser);
Decls parse_declarations(Parser *parser);
Decl *parse_abbreviation(Parser *parser);
Decl *parse_structure(Parser *parser);
Decl *parse_functor(Parser *parser);
Decl *parse_structure_expression(Parser *parser);
const char *parse_label(Parser *parser);
const char *parse_name(Parser *parser);
void skip_signature(Parser *parser);
Decl *new_decl(Parser *parser, DeclKind kind);
Expr *new_expr(Parser *parser, ExprKind kind, Location at);
Expr *new_pair(Parser *parser, Expr *left, Expr *right);
Expr *new_typed(Parser *parser, Expr *value, TypeSyntax *annotation);
void parser_enter(Parser *parser);

/* NULL unless the current token is an infix name. */
const Fixity *parser_at_infix(const Parser *parser);

/* Undoes the fixity declarations made since there were `count` of them. */
void parser_restore_fixities(Parser *parser, size_t count);

#endif
