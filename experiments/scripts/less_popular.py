"""Two ways to write a sampler in Python. Both prefer items with few users."""

from typing import Any

import numpy as np


class LeastPopular:
    """Draws for itself: the least popular of a few uniform candidates."""

    def __init__(self, graph: Any, tries: int = 2) -> None:
        self.graph, self.tries = graph, tries

    def draw(self, batch: Any, rng: np.random.Generator) -> Any:
        fractions = batch.uniform(batch.negatives * self.tries)
        items = self.graph.candidate(batch.users[:, None], fractions).reshape(-1, self.tries)
        return items[np.arange(len(items)), self.graph.item_degrees[items].argmin(axis=1)]


class Degree:
    """Supplies a measure, and leaves the drawing to a rule."""

    def __init__(self, graph: Any) -> None:
        self.degrees = graph.item_degrees

    def measure(self, users: Any) -> Any:
        return np.tile(self.degrees, (len(users), 1))
