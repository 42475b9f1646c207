"""Links that two others imply, as "a BEFORE b" and "b BEFORE c" imply "a BEFORE c"."""

from collections import defaultdict
from collections.abc import Sequence

from temporal.algebra import relations
from temporal.document import Link, Mention

_Neighbours = dict[str, dict[str, str]]  # each link's label, in both directions


def reduced(links: Sequence[Link], order: Sequence[Mention]) -> list[Link]:
    """Without any that two others among them imply."""
    place = {mention.id: number for number, mention in enumerate(order)}

    def length(link: Link) -> int:
        return abs(place[link.source] - place[link.target])

    neighbours = _neighbours(links)
    kept = []
    # Long links go first, while the short ones that make them needless are still there.
    for link in sorted(links, key=length, reverse=True):
        if _has_detour(neighbours, link):
            neighbours[link.source].pop(link.target, None)
            neighbours[link.target].pop(link.source, None)
        else:
            kept.append(link)
    return kept


def _neighbours(links: Sequence[Link]) -> _Neighbours:
    neighbours: _Neighbours = defaultdict(dict)
    for link in links:
        label = link.relation or relations.VAGUE
        neighbours[link.source][link.target] = label
        neighbours[link.target][link.source] = relations.converse(label)
    return neighbours


def _has_detour(neighbours: _Neighbours, link: Link) -> bool:
    """Whether a path of two links from the link's source to its target entails its label."""
    only = (link.relation or relations.VAGUE,)
    paths = relations.paths(neighbours, link.source, link.target)
    return any(relations.compose(first, second, only) for first, _, second in paths)
