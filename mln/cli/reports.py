"""Results as text for people, and as JSON."""

import json
from collections.abc import Iterator, Sequence

import mln

JSON_VERSION = 1
_MAX_LISTED = 25
_MAX_IDLE = 5


def solution(found: mln.Solution, *, as_json: bool) -> str:
    atoms = list(map(str, found.atoms))
    if as_json:
        return _json(
            status=found.status, cost=_round(found.cost), bound=_round(found.bound), atoms=atoms
        )
    return "".join(f"{atom}\n" for atom in atoms)


def marginals(found: mln.Marginals, *, as_json: bool) -> str:
    """A sampled probability's line ends in a comment with its standard error."""
    table = {str(atom): _round(probability) for atom, probability in found.probabilities.items()}
    errors = {atom: float(f"{e:.3g}") for atom, e in zip(table, found.errors.values(), strict=True)}
    if as_json:
        return _json(marginals=table, errors=errors, method=found.method, samples=found.samples)
    endings = (f" // ± {error:.2g}" if error else "" for error in errors.values())
    lines = zip(table.items(), endings, strict=True)
    return "".join(f"{atom} {probability:.6f}{ending}\n" for (atom, probability), ending in lines)


def marginals_summary(found: mln.Marginals) -> str:
    if not found.sampled:
        return "marginals: exact"
    return (
        f"marginals: {found.sampled:,} variables from {found.samples:,} samples, "
        f"with a standard error of {max(found.errors.values(), default=0):.4f} at most"
    )


def solution_summary(found: mln.Solution) -> str:
    cost, bound = (str(_round(number)).removesuffix(".0") for number in (found.cost, found.bound))
    return f"{found.status}: cost {cost}, bound {bound}"


def score(found: mln.Score, *, as_json: bool) -> str:
    if as_json:
        return _json(cost=_round(found.cost), hard_violations=found.hard_violations)
    return f"cost {_round(found.cost)}, hard violations {found.hard_violations}\n"


def groundings(network: mln.Network) -> Iterator[str]:
    yield f"{len(network.atoms.sizes):,} variables, for {', '.join(network.atoms.hidden)}"
    yield f"{'groundings':>14}  formula"
    for formula, count in zip(network.program.formulas, network.groundings, strict=True):
        note = "  <- never applies: no grounding depends on a hidden atom" * (count == 0)
        if formula in network.lazy:
            yield f"{f'about {count:,}':>14}  {formula.at}: {formula}  <- by cutting planes"
        else:
            yield f"{count:>14,}  {formula.at}: {formula}{note}"


def idle(formulas: Sequence[mln.Formula]) -> str:
    heading = "these formulas never apply in the training worlds:"
    return "\n".join([heading, *_listed([f"{f.at}: {f}" for f in formulas], _MAX_IDLE)])


def explanation(found: mln.Explanation) -> Iterator[str]:
    value, other = ("true", "false") if found.value else ("false", "true")
    best = "best world" if found.solution.status == "optimal" else "best world found"
    yield f"{found.atom} is {value} in the {best}, which costs {_short(found.solution.cost)}."
    for heading, supports in (("For it", True), ("Against it", False)):
        reasons = [reason for reason in found.reasons if reason.supports == supports]
        yield f"\n{heading}: {sum(abs(r.weight) for r in reasons):.6g}".replace("inf", "hard")
        yield from _listed(list(map(str, reasons)))
    if found.opposite is None:
        yield f"\nNo world makes it {other}. These would clash:"
        yield from _listed(list(map(str, found.conflict)))
    else:
        best = "best world" if found.opposite.status == "optimal" else "best world found"
        more = float(found.opposite.exact_cost - found.solution.exact_cost)
        cost = f"{_short(found.opposite.cost)} ({more:+.6g})"
        yield f"\nThe {best} in which it is {other} costs {cost}, and changes:"
        yield from _listed([f"{'' if truth else '!'}{atom}" for atom, truth in found.changes])


def _listed(lines: list[str], most: int = _MAX_LISTED) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:most])
    if len(lines) > most:
        yield f"  and {len(lines) - most:,} more"


def _short(cost: float) -> str:
    """To six digits, or to a thousandth if that is finer."""
    return f"{cost:.6g}" if cost < 1000 else f"{cost:.3f}".rstrip("0").rstrip(".")


def _round(number: float) -> float:
    """Without the noise that sums of floats leave in the last digits."""
    if abs(number) > 1e5:
        return round(number, 7)
    return float(f"{number:.12g}") if abs(number) > 1e-12 else 0.0


def _json(**fields: object) -> str:
    return json.dumps({"version": JSON_VERSION, **fields}, ensure_ascii=False) + "\n"
