"""The library's arrays as NumPy's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Labelled = tuple[tuple[str, ...], NDArray[Any]]  # the names of its dimensions, and the array


def labelled(array: Any) -> Labelled:
    labels = array.labels
    values = np.array(labels) if labels else array.take_values()
    return tuple(array.dimensions), values.reshape(array.shape)
