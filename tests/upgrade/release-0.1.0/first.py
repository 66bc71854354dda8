from typing import Any


class First:
    def __init__(self, graph: Any) -> None:
        self.graph = graph

    def draw(self, batch: Any, rng: Any) -> Any:
        return self.graph.candidate(batch.users[:, None], batch.uniform(batch.negatives) / 2)
