"""Statements to a `Program`. Afterwards every name is declared and every variable has one type."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mln.language import logic
from mln.language.program import Formula, Predicate, Program, WeightLine, label_types, unknown_label
from mln.language.syntax import Domain, Sentence
from mln.language.weights import Blocks, FeatureIndex, Key, Weights
from mln.support.arrays import Floats
from mln.support.errors import Error, TooLargeError, nearest

MAX_STARS = 10
MAX_LABEL_COMBINATIONS = 1_000_000


def check(statements: Iterable[Domain | Sentence], sources: Mapping[str, str]) -> Program:
    domains: dict[str, tuple[str, ...]] = {}
    predicates: dict[str, Predicate] = {}
    scopes: list[tuple[Predicate, logic.Variable]] = []
    sentences: list[Sentence] = []
    for statement in statements:
        if isinstance(statement, Domain):
            if domains.setdefault(statement.name, statement.constants) != statement.constants:
                raise Error(f"the type {statement.name} is already declared", statement.at)
        elif predicate := _declaration(statement, predicates):
            predicates[predicate.name] = predicate
            scopes += [(predicate, statement.scope)] if statement.scope else []
        else:
            sentences += _signed(statement)
    for predicate, scope in scopes:
        _check_scope(predicate, scope, predicates)
    return assemble(domains, predicates, sentences, sources)


def assemble(
    domains: Mapping[str, tuple[str, ...]],
    predicates: Mapping[str, Predicate],
    sentences: Sequence[Sentence],
    sources: Mapping[str, str],
) -> Program:
    """The program that has these declarations, and these sentences as its formulas."""
    checker = _Checker(domains, predicates)
    formulas = tuple(map(checker.formula, sentences))
    constants = {name: tuple(members) for name, members in checker.constants.items()}
    return Program(domains, constants, predicates, formulas, sources, _stated_weights(formulas))


def _declaration(sentence: Sentence, known: Mapping[str, Predicate]) -> Predicate | None:
    """The predicate that the sentence declares, if it is the first to name it."""
    atom = sentence.body
    bare = sentence.weight is None and not sentence.hard and not sentence.scale
    if not isinstance(atom, logic.Atom) or not bare:
        if sentence.scope or sentence.valued:
            raise Error("only a declaration can end in 'for', 'real' or 'vector'", sentence.at)
        return None
    types = tuple(term.name for term in atom.terms)
    marked = [i for i, t in enumerate(atom.terms) if isinstance(t, logic.Variable) and t.bang]
    if atom.predicate in known:
        if marked or sentence.scope or sentence.valued:
            raise Error(f"{atom.predicate} is already declared", atom.at)
        return None
    for term in atom.terms:
        if isinstance(term, logic.Constant) or term.plus:
            hint = nearest(atom.predicate, known) or "; a declaration lists types, in lower case"
            raise Error(f"unknown predicate {atom.predicate}{hint}", atom.at)
    if len(marked) > 1:
        raise Error("more than one ! argument is not supported", atom.terms[marked[1]].at)
    if marked and sentence.valued:
        raise Error(f"a {sentence.valued} predicate has no ! argument", atom.terms[marked[0]].at)
    scope = sentence.scope.name if sentence.scope else None
    valued = str(sentence.valued) if sentence.valued else None
    return Predicate(atom.predicate, types, next(iter(marked), None), scope, atom.starred, valued)


def _check_scope(hidden: Predicate, name: logic.Variable, known: Mapping[str, Predicate]) -> None:
    scope = known.get(name.name)
    if scope is None:
        raise Error(f"unknown predicate {name}{nearest(name.name, known)}", name.at)
    wanted = tuple(hidden.types[position] for position in hidden.keys)
    if scope.types != wanted or scope.scope or scope.valued or scope.label is not None:
        cause = f"the candidates of {hidden.name} need a plain predicate over ({', '.join(wanted)})"
        raise Error(f"{cause}, not {scope}", name.at)


def _signed(sentence: Sentence) -> Iterator[Sentence]:
    """One sentence for each choice of signs for the atoms marked `*`."""
    stars = sum(atom.starred for atom in logic.atoms_in(sentence.body))
    if stars > MAX_STARS:
        raise TooLargeError(f"a formula may have {MAX_STARS} * atoms at most", sentence.at)

    def sign(expression: logic.Expression, signs: Iterator[bool]) -> logic.Expression:
        if isinstance(expression, logic.Atom) and expression.starred:
            atom = replace(expression, starred=False)
            return atom if next(signs) else logic.Not(atom)
        return logic.map_parts(expression, lambda part: sign(part, signs))

    for signs in itertools.product((True, False), repeat=stars):
        yield replace(sentence, body=sign(sentence.body, iter(signs))) if stars else sentence


class _Checker:
    """Gives each variable its type, and collects the constants of each type."""

    def __init__(
        self, domains: Mapping[str, tuple[str, ...]], predicates: Mapping[str, Predicate]
    ) -> None:
        self.predicates = predicates
        self.label_types = label_types(domains, predicates)
        self.constants = {name: dict.fromkeys(members) for name, members in domains.items()}

    def formula(self, sentence: Sentence) -> Formula:
        whole = sentence.body
        if sentence.scale:
            whole = logic.Connective("^", (whole, sentence.scale))
        for atom in logic.atoms_in(whole):
            self.check_atom(atom, scales=atom is sentence.scale)
        free = logic.free_variables(whole)
        types = self.types_of(free, whole, {})
        body = self.typed(sentence.body, types)
        if sentence.hard and isinstance(body, logic.Quantified) and body.kind == "FORALL":
            return self.formula(replace(sentence, body=body.body))  # the same, in smaller pieces
        if sentence.scale:
            self.typed(sentence.scale, types)
        is_vector = sentence.scale and self.predicates[sentence.scale.predicate].valued == "vector"
        written: list[Sentence | WeightLine] = [sentence, *sentence.listed]
        for line in written:
            if line.weight is not None and isinstance(line.weight, tuple) != bool(is_vector):
                cause = "a weight in [brackets] and a formula scaled by a vector go together"
                raise Error(cause, line.at)
        plus = tuple(dict.fromkeys(variable.name for variable in free if variable.plus))
        labels = {
            name: self.label_types[types[name]] for name in self.label_variables(whole, types)
        }
        formula = Formula(
            body,
            sentence.at,
            sentence.hard,
            sentence.weight,
            sentence.scale,
            types,
            plus,
            labels,
            sentence.listed,
        )
        if formula.width > MAX_LABEL_COMBINATIONS:
            cause = f"this formula has {formula.width:,} combinations of + labels"
            raise TooLargeError(f"{cause}; the limit is {MAX_LABEL_COMBINATIONS:,}", sentence.at)
        return formula

    def check_atom(self, atom: logic.Atom, *, scales: bool) -> None:
        name = atom.predicate
        predicate = self.predicates.get(name)
        if predicate is None:
            raise Error(f"unknown predicate {name}{nearest(name, self.predicates)}", atom.at)
        if len(atom.terms) != len(predicate.types):
            raise Error(f"wrong number of arguments for {predicate}", atom.at)
        if scales and not predicate.valued:
            raise Error(f"{name} must be declared 'real' or 'vector' to scale a formula", atom.at)
        if predicate.valued and not scales:
            raise Error(f"{name} has values, not truth; use it as 'formula * {atom}'", atom.at)
        for term in atom.terms:
            if isinstance(term, logic.Variable) and term.bang:
                raise Error("! after an argument belongs in a declaration", term.at)

    def types_of(
        self, variables: Sequence[logic.Variable], scope: logic.Expression, outer: Mapping[str, str]
    ) -> dict[str, str]:
        """Each variable's type: from its first atom in `scope`, else from a comparison."""
        names = {variable.name for variable in variables}
        occurrences = {id(variable) for variable in logic.free_variables(scope)}
        known = {name: type_name for name, type_name in outer.items() if name not in names}
        for atom in logic.atoms_in(scope):
            for term, type_name in zip(
                atom.terms, self.predicates[atom.predicate].types, strict=True
            ):
                if id(term) in occurrences:
                    known.setdefault(term.name, type_name)
        compared = [
            leaf.terms for leaf in logic.leaves(scope) if isinstance(leaf, logic.Comparison)
        ]
        for terms in compared * len(compared):
            for term, other in (terms, terms[::-1]):
                if id(term) in occurrences and id(other) in occurrences and other.name in known:
                    known.setdefault(term.name, known[other.name])
        for variable in variables:
            if variable.name not in known:
                raise Error(f"{variable.name} stands in no atom, so it has no type", variable.at)
        return {variable.name: known[variable.name] for variable in variables}

    def typed(self, expression: logic.Expression, types: Mapping[str, str]) -> logic.Expression:
        """The expression with its quantifiers' types filled in, once its terms are checked."""
        match expression:
            case logic.Atom(name, terms):
                for term, wanted in zip(terms, self.predicates[name].types, strict=True):
                    self.check_term(term, wanted, types)
                    if isinstance(term, logic.Constant):
                        self.constants.setdefault(wanted, {})[term.name] = None
            case logic.Comparison(operator, terms):
                self.check_comparison(operator, terms, types)
            case logic.Quantified(_, _, variables, body):
                bound = self.types_of(variables, body, types)
                if len(bound) < len(variables):
                    raise Error("this quantifier names a variable twice", variables[-1].at)
                for variable in logic.free_variables(body):
                    if variable.plus and variable.name in bound:
                        raise Error("a quantified variable cannot take a +", variable.at)
                body = self.typed(body, {**types, **bound})
                return replace(expression, body=body, types=tuple(bound.values()))
        return logic.map_parts(expression, lambda part: self.typed(part, types))

    def check_comparison(
        self, operator: str, terms: Sequence[logic.Term], types: Mapping[str, str]
    ) -> None:
        compared = [types[term.name] for term in terms if isinstance(term, logic.Variable)]
        for term in terms:
            if operator in ("=", "!="):
                if compared:
                    self.check_term(term, compared[0], types)
            elif isinstance(term, logic.Constant) and not term.name.removeprefix("-").isdecimal():
                raise Error(f"{operator} compares integers, and {term} is not one", term.at)

    def check_term(self, term: logic.Term, wanted: str, types: Mapping[str, str]) -> None:
        if isinstance(term, logic.Variable):
            if types[term.name] != wanted:
                cause = f"{term.name} has the type {types[term.name]}, but here it needs {wanted}"
                raise Error(cause, term.at)
        elif term.name not in self.label_types.get(wanted, (term.name,)):
            raise Error(unknown_label(term.name, wanted, self.label_types[wanted]), term.at)

    def label_variables(self, whole: logic.Expression, types: Mapping[str, str]) -> list[str]:
        """The variables that are the `!` argument of every atom in which they stand."""
        names = {name for name, type_name in types.items() if self.label_types.get(type_name)}
        for atom in logic.atoms_in(whole):
            names -= {
                atom.terms[position].name for position in self.predicates[atom.predicate].keys
            }
        return [name for name in types if name in names]


def _stated_weights(formulas: Sequence[Formula]) -> Weights | None:
    """The written weights; None if a soft formula has none."""
    if any(formula.lacks_weight for formula in formulas):
        return None
    index = FeatureIndex([Blocks() for _ in formulas])
    values = [np.zeros(0)]
    for formula, blocks in zip(formulas, index.formulas, strict=True):
        if formula.stated is not None:
            blocks.dimension = np.size(formula.stated)
            blocks.default = index.allocate(formula.width * blocks.dimension)
            values.append(np.tile(formula.stated, formula.width))
        for key, block in listed_blocks(formula).items():
            blocks.dimension = block.shape[1]
            blocks.starts[key] = index.allocate(block.size)
            values.append(block.ravel())
    return Weights(index, np.concatenate(values))


def listed_blocks(formula: Formula) -> dict[Key, Floats]:
    """The weights that a learned program lists under a formula: by key, a row for each label."""
    if not formula.listed:
        return {}
    dimension = np.size(formula.listed[0].weight)
    row_of = {labels: row for row, labels in enumerate(formula.label_combinations())}
    blocks: dict[Key, Floats] = defaultdict(lambda: np.zeros((formula.width, dimension)))
    for constants, weight, at in formula.listed:
        if isinstance(weight, tuple) and len(weight) != dimension:
            raise Error(f"this weight needs {dimension} numbers, like those above it", at)
        for name in formula.labels:
            if constants[name] not in (labels := formula.label_domains[name]):
                raise Error(unknown_label(constants[name], formula.types[name], labels), at)
        key = tuple(constants[name] for name in formula.keys)
        blocks[key][row_of[tuple(constants[name] for name in formula.labels)]] += weight
    return dict(blocks)
