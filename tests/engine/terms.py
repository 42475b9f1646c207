"""The oracle's terms: variables, constants, and calls in any of their spellings."""

import math
import operator
from typing import NamedTuple

DOMAINS = {"thing": ["1", "2", "3"], "tag": ["A", "B", "C"]}
VARIABLES = {"thing": "xyz", "tag": "rs"}
NAME = "d"
FUNCTIONS = {  # the arguments' types, and then the value's
    "after": ["thing", "thing"],
    "tagOf": ["thing", "tag"],
    "merge": ["thing", "tag", "thing"],
    "first": ["thing"],
}
ARITHMETIC = [  # each with its spellings
    (lambda a: a + 1, ["{} + 1", "{}+1", "{}++", "succ({})", "1 + {}", "{} - -1"]),
    (lambda a: a - 1, ["{} - 1", "{}-1", "{} -1", "{}--", "prec({})"]),
    (lambda a: 4 - a, ["4 - {}", "-({}) + 4"]),
    (lambda a: 2 * a - 1, ["2 * {} - 1", "2*{}-1"]),
    (operator.add, ["{} + {}", "plus({}, {})"]),
    (operator.sub, ["{} - {}", "minus({}, {})"]),
    (operator.mul, ["{} * {}", "times({}, {})"]),
    (lambda a, b: abs(a - b), ["abs({} - {})"]),
    (lambda a, b: math.trunc(a / b) if b else None, ["{} / {}", "dividedBy({}, {})"]),
    (lambda a, b: int(math.fmod(a, b)) if b else None, ["{} % {}", "mod({}, {})"]),
]


class Call(NamedTuple):
    function: object  # a declared one's name, or Python's own arithmetic
    spelling: str
    arguments: tuple

    @property
    def is_declared(self):
        return isinstance(self.function, str)

    @property
    def typed_arguments(self):
        """An operand of arithmetic has no type: it may be any integer."""
        types = FUNCTIONS[self.function] if self.is_declared else [None, None]
        return list(zip(self.arguments, types, strict=False))


def any_term(rng, type_name, depth):
    if depth == 0 or rng.random() < 0.55:
        return rng.choice(VARIABLES[type_name] if rng.random() < 0.8 else DOMAINS[type_name])
    if type_name == "thing" and rng.random() < 0.7:
        return arithmetic(rng, lambda: any_term(rng, "thing", depth - 1))
    name = rng.choice([name for name, types in FUNCTIONS.items() if types[-1] == type_name])
    arguments = tuple(any_term(rng, kind, depth - 1) for kind in FUNCTIONS[name][:-1])
    return Call(name, f"{name}({', '.join(['{}'] * len(arguments))})", arguments)


def arithmetic(rng, operand):
    function, spellings = rng.choice(ARITHMETIC[:2] if rng.random() < 0.4 else ARITHMETIC)
    spelling = rng.choice(spellings)
    return Call(function, spelling, tuple(operand() for _ in range(spelling.count("{}"))))


def name_for(term):
    """The variable `d`, once an equation has made it a name for this term."""
    return Call(int, NAME, (term,))


def variables_in(term):
    if isinstance(term, Call):
        return set().union(*map(variables_in, term.arguments))
    return {term} if term.islower() else set()


def spell_term(term, plus=()):
    if not isinstance(term, Call):
        return f"+{term}" if term in plus else term
    if term.spelling == NAME:
        return spell_term(NAME, plus)
    spelt = [spell_term(argument, plus) for argument in term.arguments]
    if not term.is_declared:
        spelt = [text if text.isalnum() else f"({text})" for text in spelt]
    return term.spelling.format(*spelt)


def value(term, type_name, binding, functions):
    """A constant, or None if the term has none of that type."""
    if not isinstance(term, Call):
        return binding.get(term, term)
    arguments = tuple(value(*typed, binding, functions) for typed in term.typed_arguments)
    if None in arguments:
        return None
    if term.is_declared:
        return functions[term.function].get(arguments)
    number = term.function(*map(int, arguments))
    is_in_range = type_name is None or str(number) in DOMAINS[type_name]
    return str(number) if number is not None and is_in_range else None


def lacks_value(term, type_name, binding, functions):
    """Whether the term, or one inside it, has all its variables bound and yet no value."""
    if variables_in(term) <= binding.keys():
        return value(term, type_name, binding, functions) is None
    inside = term.typed_arguments if isinstance(term, Call) else ()
    return any(lacks_value(*typed, binding, functions) for typed in inside)
