"""Random small programs, and what they mean by brute force. It shares no code with the engine."""

import itertools
import math
import operator
import random
from dataclasses import dataclass

import mln
from tests.engine.terms import (
    DOMAINS,
    FUNCTIONS,
    NAME,
    VARIABLES,
    any_term,
    arithmetic,
    lacks_value,
    name_for,
    spell_term,
    value,
    variables_in,
)

DECLARATIONS = """
thing = {1, ..., 3}
tag = {A, B, C}
Seen(thing)
Edge(thing, thing)
Hint(thing, tag)
Pair(thing, thing)
On(thing)
Tag(thing, tag!)
Tie(thing, thing) for Pair
Kind(thing, thing, tag!) for Pair
Option(thing, thing)
Pick(thing, thing!) for Option
Rain
Calm()
thing after(thing)
tag tagOf(thing)
thing merge(thing, tag)
thing first()
Size(thing) real
Shape(thing) vector
"""
TYPES = {
    "Seen": ["thing"],
    "Edge": ["thing", "thing"],
    "Hint": ["thing", "tag"],
    "On": ["thing"],
    "Tag": ["thing", "tag"],
    "Tie": ["thing", "thing"],
    "Kind": ["thing", "thing", "tag"],
    "Pick": ["thing", "thing"],
    "Rain": [],
    "Calm": [],
}
COMPARE = {  # by spelling: the first two take any constants, and the last compares their text
    "{} = {}": operator.eq,
    "{} != {}": operator.ne,
    "{} < {}": operator.lt,
    "{} >= {}": operator.ge,
    "[{} <> {}]": operator.ne,
    "equals({}, {})": operator.eq,
    "greaterThan({}, {})": operator.gt,
    "greaterThanEq({}, {})": operator.ge,
    "lessThan({}, {})": operator.lt,
    "lessThanEq({}, {})": operator.le,
    "substr({}, {})": lambda part, whole: str(part) in str(whole),
}
WEIGHTS = ["{}", "log(1) + {}", "({} * 2) / 2", "{}*exp(0)"]  # spellings that change no digit
CONNECT = {"^": operator.and_, "v": operator.or_, "=>": operator.le, "<=>": operator.eq}
COUNT = {"ATLEAST": operator.ge, "ATMOST": operator.le, "EXACTLY": operator.eq}


def domain(variable):
    return DOMAINS["thing" if variable in VARIABLES["thing"] else "tag"]


def free(node):
    match node:
        case ("atom", _, terms) | ("compare", _, terms):
            return set().union(*map(variables_in, terms))
        case ("!", body):
            return free(body)
        case ("quantifier", _, _, variable, body):
            return free(body) - {variable}
    return free(node[1]) | free(node[2])


def arguments(node):
    """The free variables that are an atom's own arguments."""
    match node:
        case ("atom", _, terms):
            return free(node).intersection(terms)
        case ("compare", _, _):
            return set()
        case ("!", body):
            return arguments(body)
        case ("quantifier", _, _, variable, body):
            return arguments(body) - {variable}
    return arguments(node[1]) | arguments(node[2])


def spell(node, plus=()):
    match node:
        case ("atom", name, terms):
            spelt = ", ".join(spell_term(term, plus) for term in terms)
            return f"{name}({spelt})" if terms else name
        case ("compare", sign, terms):
            return sign.format(*(spell_term(term, {NAME} & set(plus)) for term in terms))
        case ("!", body):
            return f"!({spell(body, plus)})"
        case ("quantifier", kind, count, variable, body):
            count = count if kind in COUNT else ""
            return f"({kind} {count} {variable} {spell(body, set(plus) - {variable})})"
    return f"({spell(node[1], plus)} {node[0]} {spell(node[2], plus)})"


@dataclass
class Rule:
    body: tuple
    weight: object  # None if hard; a function of the + constants once it is learned
    scale: str | None = None
    plus: tuple = ()
    kept: bool = False
    weight_spelling: str = "{}"
    brackets: str = "{}"

    def __str__(self):
        body = self.brackets.format(spell(self.body, self.plus))
        if self.weight is None:
            return body + "."
        weight = self.weight if self.scale == "Shape" else self.weight_spelling.format(self.weight)
        text = f"{weight} {body} * {self.scale}(x)" if self.scale else f"{weight} {body}"
        return f"@{text}" if self.kept else text


class Case:
    """A program, its evidence, and all its worlds.

    One case in three is `rich`: it has calls, atoms with no arguments, soft evidence and so on.
    """

    def __init__(self, seed, hard=0.2, weights=None):
        """`weights(rng, count)` draws other weights than ordinary ones."""
        rng = self.rng = random.Random(seed)
        self.is_rich = seed % 3 == 2
        self.query = rng.choice(
            [["On", "Tie"], ["On", "Tag"], ["Tag", "Kind"], ["On", "Kind"], ["Tag", "Tie"]]
        )
        pairs = list(itertools.product(DOMAINS["thing"], repeat=2))
        self.options = []  # the candidates of `Pick`, of which some thing may have none
        if seed % 5 == 4:
            self.query = rng.sample(["Pick", rng.choice(["On", "Tag", "Tie"])], 2)
            self.options = rng.sample(pairs, rng.randint(3, 7))
        self.pairs = rng.sample(pairs, 2 if "Kind" in self.query else 3)
        self.true = {
            (name, row)
            for name in ("Seen", "Edge", "Hint")
            for row in self.rows(name)
            if rng.random() < 0.5
        }
        self.values = {
            "Size": {thing: [rng.choice([-1.5, 0.5, 2.0])] for thing in ("1", "2")},
            "Shape": {
                thing: [rng.choice([-1.0, 0.5]), rng.choice([0.0, 2.0])] for thing in ("2", "3")
            },
        }
        hidden = [(name, row) for name in self.query for row in self.rows(name)]
        self.given = dict(
            zip(rng.sample(hidden, rng.randint(0, 1)), [rng.random() < 0.5], strict=False)
        )
        for name, (thing, *_) in self.given:
            if name == "Pick" and [first for first, _ in self.options].count(thing) == 1:
                self.given = dict.fromkeys(self.given, True)  # a sole candidate cannot be false
        self.unknown = [("Seen", ("1",))] * (rng.random() < 0.2)
        self.true -= set(self.unknown)
        self.functions = {}  # each one's value, by its arguments
        self.known_rows = {}
        self.priors = {}  # the probability that soft evidence gives an atom
        if self.is_rich:
            self.enrich([] if weights or hard == 1 else hidden)
        self.rules = [self.rule(hard) for _ in range(rng.randint(2, 5))]
        if weights:
            drawn = iter(weights(rng, 2 * len(self.rules)))
            for rule in (rule for rule in self.rules if rule.weight is not None):
                rule.weight = [next(drawn), next(drawn)] if rule.scale == "Shape" else next(drawn)
        self.text = DECLARATIONS + "\n".join(map(str, self.rules))
        included = {"given.db": "\n".join(self.function_lines())}
        include = '\n#include "given.db"' if self.is_rich and seed % 2 else ""
        self.program = mln.parse(self.text + include, includes=included)

    def enrich(self, hidden):
        rng = self.rng
        self.query.append("Rain")
        if rng.random() < 0.5:
            self.true.add(("Calm", ()))
        for name, (*types, result) in FUNCTIONS.items():
            rows = itertools.product(*(DOMAINS[type_name] for type_name in types))
            self.functions[name] = {
                row: rng.choice(DOMAINS[result]) for row in rows if rng.random() < 0.8
            }
        for atom in rng.sample(hidden, min(2, len(hidden))):
            self.priors[atom] = rng.choice([0.1, 0.6, 0.9])

    def function_lines(self):
        for name, values in self.functions.items():
            yield from (f"{result} = {name}({', '.join(row)})" for row, result in values.items())

    def rows(self, name):
        rows = itertools.product(*(DOMAINS[type_name] for type_name in TYPES[name]))
        if name == "Pick":
            return sorted(self.options)
        return [row for row in rows if name not in ("Tie", "Kind") or row[:2] in self.pairs]

    def atom(self):
        if self.is_rich:
            name = self.rng.choice([*self.query, *self.query[:2], "Seen", "Edge", "Hint", "Calm"])
            return "atom", name, tuple(any_term(self.rng, kind, 2) for kind in TYPES[name])
        name = self.rng.choice([*self.query, *self.query, "Seen", "Edge", "Hint"])
        choices = (VARIABLES[t] if self.rng.random() < 0.8 else DOMAINS[t] for t in TYPES[name])
        return "atom", name, tuple(map(self.rng.choice, choices))

    def formula(self, depth):
        rng, draw = self.rng, self.rng.random()
        if depth == 0 or draw < 0.1:
            return self.atom()
        body = self.formula(depth - 1)
        names = sorted(free(body))
        if draw < 0.25:
            return "!", body
        if draw < 0.4 and names:
            kind = rng.choice(["EXIST", "FORALL", *COUNT])
            return "quantifier", kind, rng.randint(0, 3), rng.choice(names), body
        if draw < 0.52 and names:
            comparison = self.comparison(names, arguments(body))
            return rng.choice(list(CONNECT)), body, comparison
        return rng.choice(list(CONNECT)), body, self.formula(depth - 1)

    def comparison(self, names, anchored):
        rng = self.rng
        left = rng.choice(names)
        alike = [name for name in names if domain(name) == domain(left)] + domain(left)[:1]
        right = rng.choice(alike)
        signs = list(COMPARE)
        if left not in VARIABLES["thing"]:
            return "compare", rng.choice(signs[:2]), (left, right)
        if not self.is_rich:
            return "compare", rng.choice(signs[:4]), (left, right)
        if rng.random() < 0.2:
            return "compare", rng.choice(signs), (left, right)
        sides = [left, arithmetic(rng, lambda: rng.choice([*alike, any_term(rng, "thing", 1)]))]
        if not variables_in(sides[1]) <= set(names):  # such a variable might have no type
            sides[1] = arithmetic(rng, lambda: rng.choice(alike))
        sign = rng.choice([signs[0], *signs[:-1]])
        if left not in anchored and COMPARE[sign] in (operator.eq, operator.ne):
            sign = "{} >= {}"  # an equation would make the variable a name for the term
        return "compare", sign, tuple(rng.sample(sides, 2))

    def with_a_name(self, body, things):
        """As in `d = x + 1 ^ d >= y => body`, or with the equation as a conjunct."""
        rng = self.rng
        term = arithmetic(rng, lambda: rng.choice(things))
        name = name_for(term)
        equation = "compare", "{} = {}", tuple(rng.sample([name, term], 2))
        use = rng.choice([name, arithmetic(rng, lambda: rng.choice([name, *things]))])
        sign = rng.choice(["{} < {}", "{} >= {}", "{} != {}"])
        condition = "compare", sign, (use, rng.choice([*things, "2"]))
        if rng.random() < 0.5:
            return "=>", ("^", equation, condition), body
        return "^", equation, (rng.choice(list(CONNECT)), body, condition)

    def rule(self, hard):
        rng, body = self.rng, self.formula(self.rng.randint(1, 3))
        things = sorted(arguments(body) & set(VARIABLES["thing"]))
        names = [NAME] if self.is_rich and things and rng.random() < 0.3 else []
        if names:
            body = self.with_a_name(body, things)
        if rng.random() < hard:
            return Rule(body, None)
        scale = rng.choice([None, None, None, None, "Size", "Shape"])
        weights = [round(rng.uniform(-2, 2), 3) for _ in range(2)]
        plus = tuple(name for name in sorted(free(body)) + names if rng.random() < 0.3)
        rule = Rule(body, weights if scale == "Shape" else weights[0], scale, plus)
        if self.is_rich:
            rule.kept = rng.random() < 0.3
            rule.weight_spelling = rng.choice(WEIGHTS)
            rule.brackets = rng.choice(["{}", "[{}]"])
        return rule

    def evidence(self, world=None, program=None):
        """With a world, a training world: the evidence and the whole answer."""
        evidence = mln.Evidence(program or self.program)
        evidence.add("Pair", self.pairs)
        evidence.add("Option", self.options)
        for name in ("Seen", "Edge", "Hint", "Calm"):
            evidence.add(name, [])
        if not evidence.program.evidence:
            evidence.read("\n".join(self.function_lines()), "functions.db")
        for (name, row), probability in self.priors.items():
            evidence.add(name, [row], probabilities=[probability])
            if world is not None:
                evidence.add(name, [row], truth=(name, row) in world)
        for name, row in sorted(self.true if world is None else world):
            evidence.add(name, [row])
        for name, values in self.values.items():
            evidence.add(
                name, values, values=[v if name == "Shape" else v[0] for v in values.values()]
            )
        if world is None:
            for (name, row), truth in [
                *self.given.items(),
                *((atom, None) for atom in self.unknown),
            ]:
                evidence.add(name, [row], truth=truth)
        return evidence

    def choices(self):
        """For each variable, the sets of atoms that its values make true."""
        choices = [[(), (atom,)] for atom in self.unknown]
        for name in self.query:
            if name in ("On", "Tie", "Rain"):
                choices += [[(), ((name, row),)] for row in self.rows(name)]
            else:
                groups = itertools.groupby(self.rows(name), key=lambda row: row[:-1])
                choices += [[((name, row),) for row in rows] for _, rows in groups]
        return choices

    def worlds(self):
        for choice in itertools.product(*self.choices()):
            world = frozenset(self.true.union(*choice))
            if all((atom in world) == truth for atom, truth in self.given.items()):
                yield world

    def truth(self, node, binding, world):
        """True or False, or None if the formula names an atom that is no candidate, or has a
        term with no value."""
        row = self.row(node, binding) if node[0] not in ("!", *CONNECT) else ()
        if row is None:
            return None
        match node:
            case ("atom", name, _):
                return (
                    None
                    if name in ("Tie", "Kind") and row[:2] not in self.pairs
                    else (name, row) in world
                )
            case ("compare", sign, _):
                return COMPARE[sign](*(side if side.isalpha() else int(side) for side in row))
            case ("!", body):
                return {True: False, False: True, None: None}[self.truth(body, binding, world)]
            case ("quantifier", kind, count, variable, body):
                terms = [self.truth(body, binding | {variable: c}, world) for c in domain(variable)]
                if kind in COUNT:
                    return COUNT[kind](terms.count(True), count)
                return True in terms if kind == "EXIST" else False not in terms
        left, right = (self.truth(part, binding, world) for part in node[1:])
        return None if None in (left, right) else CONNECT[node[0]](left, right)

    def row(self, node, binding):
        """The values of a leaf's terms, or None if one is lacking. No world changes them."""
        key = id(node), *binding.items()
        if key not in self.known_rows:
            terms = () if node[0] == "quantifier" else node[2]
            row = tuple(value(term, None, binding, self.functions) for term in terms)
            # The node is kept too, so that no other gets its id.
            self.known_rows[key] = None if self.lacks_value(node, binding) else row, node
        return self.known_rows[key][0]

    def lacks_value(self, node, binding):
        """Whether some term has none, or some row of `Pick` has no candidate, of those that no
        quantifier in the formula bears on."""
        match node:
            case ("atom", "Pick", (thing, _)) if self.lacks_options(thing, binding):
                return True
            case ("atom" | "compare", name, terms):
                typed = zip(terms, TYPES.get(name, [None, None]), strict=True)
                return any(lacks_value(*some, binding, self.functions) for some in typed)
            case ("quantifier", _, _, variable, body):
                outer = {name: constant for name, constant in binding.items() if name != variable}
                return self.lacks_value(body, outer)
        return any(self.lacks_value(part, binding) for part in node[1:])

    def lacks_options(self, term, binding):
        is_bound = variables_in(term) <= binding.keys()
        return is_bound and value(term, "thing", binding, self.functions) not in dict(self.options)

    def cost(self, world, number=float):
        """The weight of the false ground formulas, which is the cost but for a constant."""
        total = number(0)
        for atom, probability in self.priors.items():
            total -= math.log(probability if atom in world else 1 - probability)
        for rule in self.rules:
            names = sorted(free(rule.body) | ({"x"} if rule.scale else set()))
            for constants in itertools.product(*map(domain, names)):
                binding = dict(zip(names, constants, strict=True))
                if self.truth(rule.body, binding, world) is False:
                    if rule.weight is None:
                        return math.inf
                    weights = rule.weight if rule.scale == "Shape" else [rule.weight]
                    values = self.values[rule.scale].get(binding["x"], []) if rule.scale else [1]
                    pairs = zip(weights, values, strict=False)
                    total += sum(number(str(w)) * number(str(value)) for w, value in pairs)
        return total

    def probabilities(self, costs):
        """Of each query atom, given the cost of each world."""
        least = min(costs.values())
        odds = {world: math.exp(least - cost) for world, cost in costs.items()}
        return {
            (name, row): sum(odd for world, odd in odds.items() if (name, row) in world)
            / sum(odds.values())
            for name in self.query
            for row in self.rows(name)
        }

    def world_of(self, solution):
        return frozenset((name, row) for name in TYPES for row in solution.rows(name))

    def listed(self, world, program=None):
        """A world as `mln.cost` takes it."""
        listed = mln.Evidence(program or self.program)
        for name, row in world - self.true:
            listed.add(name, [row])
        return listed
