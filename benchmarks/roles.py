"""Semantic roles by rules and by `formulas/roles.mln`, and what formulas (10) and (11) gain."""

import argparse
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import corpora
import harness
import propbank
import tempeval2
from experiments import Experiment

import mln
import temporal
from temporal import Document
from temporal.facts import Analysis
from temporal.facts.roles import Argument, Lesson, facts, ruled_arguments, rules, shipped_role_model
from temporal.links.evaluation import Quality
from temporal.links.formulas import shipped_formulas
from temporal.support.batches import batches

ROLES = ("A0", "A1", "AM-TMP")
FOLDS = 5
RULES = "rules"
LEARNED = "learned"

Found = Sequence[Collection[Argument]]  # for each lesson
Choice = Callable[[Analysis, Argument], bool]


# On Universal Propositions


def without_constraints() -> mln.Program:
    text = shipped_formulas("roles").sources["roles.mln"]
    return mln.parse(re.sub(r"(?m)^ATMOST .*", "", text))


def one_of_each(arguments: Collection[Argument]) -> list[Argument]:
    """Of a predicate's words in one core role, the nearest."""
    times = [one for one in arguments if one.role == rules.TEMPORAL_ROLE]
    core = [one for one in sorted(arguments) if one.role != rules.TEMPORAL_ROLE]
    farthest_first = sorted(core, key=lambda one: -abs(one.word - one.predicate))
    return times + list({(one.predicate, one.role): one for one in farthest_first}.values())


def by_rules(lessons: Sequence[Lesson]) -> dict[str, Found]:
    found = [ruled_arguments(lesson.analysis) for lesson in lessons]
    return {RULES: found, f"{RULES}, one of each": list(map(one_of_each, found))}


def held_out(lessons: Sequence[Lesson], formulas: mln.Program | None = None) -> Found:
    found: list[Collection[Argument]] = [()] * len(lessons)
    for fold in range(FOLDS):
        seen = [lesson for i, lesson in enumerate(lessons) if i % FOLDS != fold]
        unseen = [lesson.analysis for lesson in lessons[fold::FOLDS]]
        found[fold::FOLDS] = propbank.role_model(seen, formulas).label_all(unseen)
    return found


def quality(lessons: Sequence[Lesson], found: Found, counts: Choice) -> Quality:
    correct = predicted = gold = 0
    for (analysis, arguments), guessed in zip(lessons, found, strict=True):
        right = {one for one in arguments if counts(analysis, one)}
        guesses = {one for one in guessed if counts(analysis, one)}
        correct += len(right & guesses)
        predicted += len(guesses)
        gold += len(right)
    return Quality.of(correct, predicted, gold)


def is_of_verb(analysis: Analysis, argument: Argument) -> bool:
    """The rules take no account of "be", whose subject is its A1."""
    predicate = analysis.parse[argument.predicate]
    return predicate.pos_ == "VERB" and predicate.lemma_ != "be"


def is_of_noun(analysis: Analysis, argument: Argument) -> bool:
    return analysis.parse[argument.predicate].pos_ in ("NOUN", "PROPN")


def is_time_expression(analysis: Analysis, argument: Argument) -> bool:
    """The rules seek no other AM-TMP, such as "soon" or "when it fell"."""
    events = {analysis.heads[name] for name in analysis.event_ids}
    heads = [analysis.parse[analysis.heads[time.id]] for time in analysis.times]
    tops = [rules.top_of_phrase(head, events).i for head in heads]
    return argument.role == rules.TEMPORAL_ROLE and argument.word in tops


def roles_table(
    report: harness.Report, title: str, lessons: Sequence[Lesson], ways: Mapping[str, Found]
) -> None:
    parts: dict[str, Choice] = {role: lambda _, one, r=role: one.role == r for role in ROLES}
    parts["all"] = lambda *_: True
    parts['all, of verbs but "be"'] = is_of_verb
    parts["all, of nouns"] = is_of_noun
    parts["AM-TMP with a time expression"] = is_time_expression
    rows = [
        (f"{part}: {way}", *quality(lessons, found, counts))
        for part, counts in parts.items()
        for way, found in ways.items()
    ]
    report.table(title, ("", "precision", "recall", "F1"), rows)


def development_table(report: harness.Report, development: Sequence[Lesson]) -> None:
    lessons = sorted(development, key=lambda lesson: lesson.analysis.document.name)
    ways = by_rules(lessons)
    ways[LEARNED] = held_out(lessons, without_constraints())
    ways[f"{LEARNED}, one of each"] = held_out(lessons)
    roles_table(report, "Cross-validation on the development file", lessons, ways)


def test_table(
    report: harness.Report, development: Sequence[Lesson], test: Sequence[Lesson]
) -> None:
    analyses = [lesson.analysis for lesson in test]
    unconstrained = propbank.role_model(development, without_constraints())
    ways = by_rules(test)
    ways[LEARNED] = list(unconstrained.label_all(analyses))
    ways[f"{LEARNED}, one of each"] = list(shipped_role_model().label_all(analyses))
    roles_table(report, "The test file", test, ways)


# On TempEval-2


def speed(report: harness.Report, documents: Sequence[Document]) -> None:
    """In batches, as `label_all` takes them."""
    first, *analyses = [Analysis.of(document, propbank.PIPELINE) for document in documents]
    loading, _ = harness.cpu_timed(shipped_role_model)
    facts.find_arguments([first])  # the first call loads the pipeline and makes the plans
    parsing, _ = harness.cpu_timed(lambda: [analysis.heads for analysis in analyses])
    groups = list(batches(analyses, lambda analysis: len(analysis.document.text)))
    labelling, _ = harness.cpu_timed(lambda: list(map(facts.find_arguments, groups)))
    report.figures(seconds_to_load=loading, seconds_to_parse=parsing, seconds_for_roles=labelling)


def link_program(way: str | None, added: Sequence[mln.Formula] = ()) -> mln.Program:
    """The local model and some more formulas, with one way's roles or with none."""
    sources = temporal.load_formulas("local").sources
    text = "\n".join([sources["local.mln"], *map(str, added)])
    if way == RULES:
        text = re.sub(r"\bargument", "srl", text)
    if way is None:
        text = re.sub(r"(?m)^argument.*", "", text)
    return mln.parse(text, includes=sources)


def groundings(number: str, way: str, analysis: Analysis) -> Iterator[bool]:
    """For each two events that a formula ties together, whether their gold labels are the same."""
    document = analysis.document
    gold = {(link.source, link.target): link.relation for link in document.links}
    times = {time.id for time in document.times}
    events_of = defaultdict(set)
    for event, mention, role in (rules.srl if way == RULES else facts.argument)(analysis):
        if role == rules.TEMPORAL_ROLE and mention in times:
            events_of[mention].add(event)
    for time, events in events_of.items():
        target = document.date_id if number == "(10)" else time
        labels = [gold[event, target] for event in events if (event, target) in gold]
        yield from (one == other for one, other in itertools.combinations(labels, 2))


def formulas_table(report: harness.Report, documents: list[Document]) -> None:
    experiment = Experiment(corpora.Split(documents, [], []), propbank.PIPELINE)
    analyses = experiment.analyses
    ruled_facts = {"srl": rules.srl, "srlWord": rules.srl_word, "srlPOS": rules.srl_pos}
    for name, world in experiment.worlds.items():
        for fact, find in ruled_facts.items():
            world.add(fact, find(analyses[name]))

    def score(program: mln.Program) -> temporal.Evaluation:
        return experiment.cross_validate(experiment.folds(program), consistent=False)

    def gain(new: temporal.Evaluation, old: temporal.Evaluation) -> tuple[float, int, float]:
        return new.accuracy, new.correct - old.correct, harness.p_value(new, old)

    formulas = {number: program.formulas[-1] for number, program in tempeval2.global_formulas()}
    no_roles = score(link_program(None))
    rows = [("local, no roles", no_roles.accuracy, "", "", "", "")]
    for way in (RULES, LEARNED):
        local = score(link_program(way))
        rows.append((f"local, {way}", *gain(local, no_roles), "", ""))
        for numbers in (["(10)"], ["(11)"], ["(10)", "(11)"]):
            joint = score(link_program(way, [formulas[number] for number in numbers]))
            places = itertools.product(numbers, analyses.values())
            agree = [same for number, one in places for same in groundings(number, way, one)]
            title = f"  with {' and '.join(numbers)}"
            rows.append((title, *gain(joint, local), len(agree), sum(agree)))
    header = ("", "accuracy", "more links right", "p", "groundings", "with the same gold labels")
    report.table("Cross-validation on TempEval-2's training documents", header, rows)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data = arguments.data
    if "speed" in arguments.tables:
        speed(report, corpora.tempeval2(data).training)
    if "development" in arguments.tables:
        development_table(report, propbank.lessons(data, "dev"))
    if "test" in arguments.tables:
        test_table(report, propbank.lessons(data, "dev"), propbank.lessons(data, "test"))
    if "formulas" in arguments.tables:
        formulas_table(report, corpora.tempeval2(data).training)


def options(parser: argparse.ArgumentParser) -> None:
    tables = ["speed", "development", "test", "formulas"]
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)


if __name__ == "__main__":
    harness.main(run, __doc__, options)
