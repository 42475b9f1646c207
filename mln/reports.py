"""Results as text for people, and as JSON."""

import json
from collections.abc import Iterator

import mln

JSON_VERSION = 1
_MAX_LISTED = 25


def solution(found: mln.Solution, *, as_json: bool) -> str:
    atoms = list(map(str, found.atoms))
    if as_json:
        return _json(
            status=found.status, cost=_round(found.cost), bound=_round(found.bound), atoms=atoms
        )
    return "".join(f"{atom}\n" for atom in atoms)


def marginals(found: mln.Marginals, *, as_json: bool) -> str:
    table = {str(atom): _round(probability) for atom, probability in found.probabilities.items()}
    if as_json:
        return _json(marginals=table, method=found.method, samples=found.samples)
    return "".join(f"{atom} {probability:.6f}\n" for atom, probability in table.items())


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


def explanation(found: mln.Explanation) -> Iterator[str]:
    value, other = ("true", "false") if found.value else ("false", "true")
    best = "best world" if found.solution.status == "optimal" else "best world found"
    yield f"{found.atom} is {value} in the {best}, which costs {found.solution.cost:.6g}."
    for heading, supports in (("For it", True), ("Against it", False)):
        reasons = [reason for reason in found.reasons if reason.supports == supports]
        yield f"\n{heading}: {sum(abs(r.weight) for r in reasons):.6g}".replace("inf", "hard")
        yield from _listed(list(map(str, reasons)))
    if found.opposite is None:
        yield f"\nNo world makes it {other}. These would clash:"
        yield from _listed(list(map(str, found.conflict)))
    else:
        cost, best = (
            found.opposite.cost,
            "best world" if found.opposite.status == "optimal" else "best world found",
        )
        more = cost - found.solution.cost
        yield f"\nThe {best} in which it is {other} costs {cost:.6g} ({more:+.6g}), and changes:"
        yield from _listed([f"{'' if truth else '!'}{atom}" for atom, truth in found.changes])


def _listed(lines: list[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_MAX_LISTED])
    if len(lines) > _MAX_LISTED:
        yield f"  and {len(lines) - _MAX_LISTED:,} more"


def _round(number: float) -> float:
    """Without the noise that sums of floats leave in the last digits."""
    return float(f"{number:.12g}") if abs(number) > 1e-12 else 0.0


def _json(**fields: object) -> str:
    return json.dumps({"version": JSON_VERSION, **fields}, ensure_ascii=False) + "\n"
