"""Programs of any size whose marginals have a closed form. Most have several modes."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, softmax

import mln


class Family(NamedTuple):
    program: mln.Program
    evidence: mln.Evidence
    expected: dict  # the probabilities of some atoms

    def miss(self, **options):
        """The marginals, and how far the worst is off."""
        query = [name for name in self.program.predicates if name != "E"]
        found = mln.marginals(self.program, self.evidence, query, **options)
        return found, max(abs(found.probabilities[a] - p) for a, p in self.expected.items())


def family(n, text, expected, facts=""):
    program = mln.parse(f"p = {{1, ..., {n}}}\n{text}")
    return Family(program, mln.parse_evidence(program, facts), expected)


def things(n):
    return range(1, n + 1)


def log_choose(n, k):
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def matching(n, bonus=1.0):
    """Permutations, with a bonus for each fixed point."""
    text = f"M(p, p)\nEXACTLY 1 y M(x, y).\nEXACTLY 1 x M(x, y).\n{bonus} M(x, x)"

    def total(size):  # over the sets of points that are counted as fixed
        return sum(math.expm1(bonus) ** k / math.factorial(k) for k in range(size + 1))

    fixed = math.exp(bonus) * total(n - 1) / (n * total(n))
    pairs = itertools.product(things(n), repeat=2)
    return family(
        n, text, {f"M({x},{y})": fixed if x == y else (1 - fixed) / (n - 1) for x, y in pairs}
    )


def partitions(n):
    bell = [1]
    for size in range(n):
        bell.append(sum(math.comb(size, k) * bell[k] for k in range(size + 1)))
    text = "S(p, p)\nS(x, x).\nS(x, y) => S(y, x).\nS(x, y) ^ S(y, z) => S(x, z)."
    pairs = itertools.permutations(things(n), 2)
    return family(n, text, {f"S({x},{y})": bell[n - 1] / bell[n] for x, y in pairs})


def labels(n, agreement=0.5, lean=0.03):
    """All things would rather have the same label, and each leans a little towards A."""
    text = f"k = {{A, B, C}}\nL(p, k!)\n{agreement} L(x, c) => L(y, c)\n{lean} L(x, A)"
    counts = np.array([(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)])
    logs = (agreement * counts**2 - gammaln(counts + 1)).sum(axis=1) + lean * counts[:, 0]
    shares = softmax(logs) @ counts / n
    return family(
        n, text, {f"L({x},{c})": p for x in things(n) for c, p in zip("ABC", shares, strict=True)}
    )


def cardinality(n):
    """A third are chosen, and the first half would rather be."""
    chosen, half = n // 3, n // 2
    text = f"P(p)\nEXACTLY {chosen} x P(x).\n1 P(x) ^ x <= {half}"
    early = np.arange(chosen + 1)
    mean = softmax(log_choose(half, early) + log_choose(n - half, chosen - early) + early) @ early
    shares = {True: mean / half, False: (chosen - mean) / (n - half)}
    return family(n, text, {f"P({x})": shares[x <= half] for x in things(n)})


def camps(n, lean=0.05):
    """Either no A is true, or no B is."""
    odds = math.exp(lean)
    only_a, only_b = n * math.log(1 + odds), n * math.log(2)
    total = np.logaddexp(only_a, only_b) + math.log1p(-math.exp(-np.logaddexp(only_a, only_b)))
    shares = {"A": math.exp(only_a - total) * odds / (1 + odds), "B": math.exp(only_b - total) / 2}
    text = f"A(p)\nB(p)\n!A(x) v !B(y).\n{lean} A(x)"
    return family(n, text, {f"{name}({x})": shares[name] for x in things(n) for name in "AB"})


def needle(n):
    """One world is as probable as all the others together, and no slope leads to it."""
    wanted = [x for x in things(n) if x % 3 == 0]
    text = f"E(p)\nP(p)\n{math.log(2**n + 1)} FORALL x P(x) <=> E(x)"
    expected = {f"P({x})": 0.75 if x in wanted else 0.25 for x in things(n)}
    return family(n, text, expected, "\n".join(f"E({x})" for x in wanted))


def guarded(n, weight=None):
    """S calls for one pattern of P, and frees the Q. It is likely, but false in the best world."""
    rules = ("S(1) => (FORALL x P(x) <=> E(x))", "!S(1) => !Q(x)")
    text = "E(p)\nP(p)\nQ(p)\nS(one)\n-1 S(1)\n-0.06 P(x) ^ E(x)\n-0.01 Q(x)\n"
    text += "\n".join(f"{weight} {rule}" if weight else f"{rule}." for rule in rules)
    wanted = [x for x in things(n) if x % 3 == 0]
    with_s = -1 - 0.06 * len(wanted) + n * math.log1p(math.exp(-0.01))
    without = len(wanted) * math.log1p(math.exp(-0.06)) + (n - len(wanted)) * math.log(2)
    expected = {"S(1)": softmax([with_s, without])[0]}
    return family(n, text, expected, "\n".join(f"E({x})" for x in wanted))


def magnet(n, coupling=1.5):
    """Weak ties between all things, which make two modes if the coupling is above 1."""
    true = np.arange(n + 1)
    logs = log_choose(n, true) - 2 * coupling / n * true * (n - true) + true / n
    text = f"P(p)\n{coupling / n} P(x) <=> P(y)\n{1 / n} P(x)"
    return family(n, text, {f"P({x})": softmax(logs) @ true / n for x in things(n)})
