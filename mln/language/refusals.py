"""What other engines write and we do not read: each thing's name, and our way to say it."""

import re
from dataclasses import replace

from mln.language.spelling import STRING
from mln.support.errors import Error, Location

NO_BITWISE = "Tuffy's bitwise operators are not supported, and ^ means 'and'; use arithmetic"
NESTED_CALL = r"^[^(]*+\([^()]*+\("

_STRAY_MARK = "a byte order mark stands here, as where two files were joined; delete it"
_NUMBER = r"[-+]?[0-9.]++"
_SCALE = "declare a 'real' predicate, and write 'formula * Value(x)'"
_KEEP = "write @ before the weight"
_AT_MOST_ONE = "write a formula such as 'ATMOST 1 y P(x, y).'"

# The first pattern that is found in a line that cannot be read gives the message.
IN_PROGRAMS = {
    "\ufeff": _STRAY_MARK,
    r":-": "a rule with :- (LoMRF's definite clause, Tuffy's Datalog) is not supported; write "
    "'Body => Head', and if nothing else makes the head true, 'Head => (EXIST y Body1) v Body2.', "
    "with EXIST for each variable that only a body has",
    r":=\s*+(\[|\w++\s*+[-+*/<>=!])": "RockIt's numerical predicate with := is not supported; "
    "write its comparison, such as 'x + y = z', in each formula",
    r":=": "Tuffy's scoping rule := is not supported; list the candidates, and declare "
    "'Predicate(...) for Candidates'",
    r"#\s*(domains|predicates|formulas)\b": "sections such as #domains, #predicates and #formulas "
    "are not supported; delete this line, and write 'type = {A, B}', 'P(type)' and '1.5 formula'",
    r"#\s*fix\w*": f"pracmln's #fixweight is not supported; {_KEEP}",
    r"#\s*unique": "pracmln's #unique is not supported; delete it, or add a condition 'x < y'",
    r"#\s*fuzzy": f"pracmln's #fuzzy is not supported; {_SCALE}",
    r"#\s*include\s*<": 'pracmln\'s #include <file> is not supported; write #include "file"',
    r"#\s*(Adaptive\w*|taxonomy|group)": "ProbCog's #AdaptiveMLNDependency, #taxonomy and #group "
    "are not supported; write out the formulas, with numbers as their weights",
    r"#(?!include)": "the only directives are #include and #evidence; a comment starts with //",
    r"^\s*+\?(?=\w++\()": "? before an atom belongs in evidence, where it means 'unknown'",
    r"\?(?=[^\W\d])": "pracmln's variable ?x is not supported; write x, and start each constant "
    "in upper case or put it in quotes",
    r"(?<=\w)\?": f"pracmln's 'type?' for at most one value is not supported; {_AT_MOST_ONE}",
    r"\$(?=\w)": "ProbCog's $variable is not supported; write its value in its place",
    r"\bdomSize\b": "ProbCog's domSize is not supported; write the number in its place",
    r"^\s*+[PR]\(.*\)\s*+=\s*+[0-9]*\.[0-9]++\s*+$": "ProbCog's probability constraint P(...) = p "
    "is not supported; give the formula a weight such as log(0.2 / 0.8), or learn one",
    r"\bcount\((?=[^|]*+\||[^()]*+\()": "ProbCog's count(...) is not supported; write "
    "'EXACTLY 2 y P(x, y)', or use ATMOST or ATLEAST",
    r"^\s*+\|[\w\s,]++\|": f"RockIt's cardinality |y| ... <= n is not supported; {_AT_MOST_ONE}",
    r"(?<=\w)\|(?=\w+[(|])": "pracmln's group P|Q(x) is not supported; write a formula for each",
    r'(?<=[(,])\s*+!"': "RockIt's negated constant is not supported; write 'P(x) ^ x != \"a\"'",
    r"^\s*+(FD|FUNCTIONAL DEPENDENCY)\s*+:": "Tuffy's functional dependency is not supported; "
    "put ! after the type that the others determine",
    r"^\s*+\[\+?Label\+?\]": "Tuffy's [Label] is not supported; make it a // comment",
    r"^\s*+@?[^\W\d]\w*+\s*+:": "a weight from a variable, as Tuffy and RockIt write 'w: formula', "
    f"is not supported; {_SCALE}",
    r"^\s*+[-+.0-9]*+\s*+:": "a weight or a utility with a colon is not supported; write "
    "'1.5 formula'",
    r"^\s*+[-+]?[0-9]*+\.[0-9]++\.": f"Alchemy's period after a weight is not supported; {_KEEP}",
    r"^\s*+(\*\*|@(?=[^\W\d]\w*+\([^\W\d]))": "Tuffy's ** and @ before a declaration are not "
    "supported; * marks a predicate as evidence",
    r"(?<![\w)+])\+(?=[^\W\d][\w'-]*+\()": "+ goes before a variable only: write 'P(+y) ^ y = f(x)'"
    " for a weight for each value, and leave out Tuffy's + before an atom",
    r"\*\s*+-?\((?=\w+\()": f"Alchemy's hybrid formulas are not supported; {_SCALE}",
    r"(?<!=)[<>]=?\s*+-?[0-9]*+\.[0-9]": "Tuffy's comparison of real numbers is not supported; "
    "compare integers, or list the atoms that pass as evidence",
    r"\[[\w\s+*/%=!<>-]*?((?<![&|])[&|](?![&|])|<<|>>|~)\s*+\w++(?!\()": NO_BITWISE,
    r"^\s*+@?[-+]?(?i:inf|infinity|nan)\s++(?!v\s)[!(\w]": "a weight is a finite number; a final "
    "period makes a formula hard",
    r"^\s*+@?[-+]\s++[0-9.]": "a weight's sign stands right before it, as in -1.5",
    rf"^\s*+@?{_NUMBER}\s++{_NUMBER}\s++(?!v\s)(!(?!=)|[(\w])": "a formula has one weight; for a "
    "sum, put spaces on both sides of the sign, as in '2 - 1'",
    r"^\s*+@?[-+]?(?!(logx?|ln|log2|log10|exp|sqrt|pow)\()[a-z][\w.]*+\([-+*/,0-9. ]++\)\s++"
    r"(?!v\s)(!(?!=)|[(\w])": "a weight may call only log, ln, log2, log10, logx, exp, sqrt and "
    "pow; if this is an atom, a connective must follow it",
    r"(?<!&)&(?!&)": "write ^ for 'and'",
    r"(?<!\|)\|(?!\|)|(?<=\s)V(?=\s)": "write v for 'or'",
    r"~|\bNOT\b|\b[Nn]ot\s++(?!v\s)\w": "write ! for 'not'",
    r"<?->": "write => for 'implies', and <=> for 'if and only if'",
    r"==": "write = to compare two terms",
}
IN_EVIDENCE = {
    "\ufeff": _STRAY_MARK,
    r"^\s*+(---|>>)": "several worlds in one file, as pracmln writes with ---, are not supported; "
    "give each world a file",
    r"=\s*+\{": "a type's constants are not declared in evidence; move this line to the program",
    r"(?<=\))\s*+[-+]?\.?[0-9]": "Alchemy's real value after an atom is not supported; declare the "
    "predicate 'real', and write 'Length(A) = 0.5'",
    NESTED_CALL: "evidence has no function inside an atom; write its value there, and "
    "'Anna = motherOf(Bob)' on a line of its own",
}


def refusal(known: dict[str, str], code: str, at: Location) -> Error | None:
    """For a line that cannot be read, if it has something that is known."""
    unquoted = re.sub(STRING, lambda string: '"'.ljust(len(string[0]), '"'), code)
    for pattern, cause in known.items():
        if found := re.search(pattern, unquoted):
            start = found.end() - len(found[0].lstrip())
            return Error(cause, replace(at, column=start + 1))
    return None
