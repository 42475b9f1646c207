"""A text as an array, in which many offsets can be looked up at once."""

import numpy as np
import numpy.typing as npt


def characters(text: str) -> npt.NDArray[np.str_]:
    """With a space after the last, so that the text's length is an offset too."""
    return np.frombuffer(f"{text} ".encode("utf-32-le", "surrogatepass"), "<U1")
