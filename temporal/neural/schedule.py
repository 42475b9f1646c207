"""How the learning rate changes over a run."""

_WARM_UP = 0.1  # the share of the run over which the rate rises; then it falls to zero


def share_of_rate(progress: float) -> float:
    rising = progress / _WARM_UP
    falling = (1 - progress) / (1 - _WARM_UP)
    return min(rising, falling)
