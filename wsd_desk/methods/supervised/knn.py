"""The k nearest neighbours of Antunes and Matos (2017)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.evidence import concept_name
from wsd_desk.methods.settings import setting
from wsd_desk.methods.supervised.base import (
    Classifier,
    ClassifierSettings,
    Model,
    example_clue,
    quietly_fitted,
)
from wsd_desk.records import Clues, Mention


@dataclass(frozen=True)
class KnnSettings(ClassifierSettings):
    k: int = setting(
        5, "How many neighbours vote; all the labels, if there are fewer.", minimum=1, maximum=100
    )


class Knn(Classifier):
    name = "knn"
    title = "A vote of the nearest labelled mentions"
    Settings = KnnSettings

    def train(self, rows: csr_array, targets: np.ndarray) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        # Rows have unit length, so the cosine orders them as distance does, and an empty one is near nothing.
        estimator = KNeighborsClassifier(min(self.settings.k, len(targets)), metric="cosine")
        return quietly_fitted(estimator, rows, targets)

    def reasons(self, model: Model, mention: Mention, sense: int) -> list[Clues]:
        row = model.features.rows([mention])
        (distances,), (neighbours,) = model.fitted.kneighbors(row)
        votes = (
            example_clue(
                model.mentions[i],
                (model.targets[i] == sense) / len(neighbours),
                f"{concept_name(self.knowledge, model.senses[model.targets[i]])}, cosine {1 - distance:.2f}",
            )
            for i, distance in zip(neighbours, distances, strict=True)
        )
        return [
            Clues("The neighbours' votes", tuple(votes), float(self.predict(model.fitted, row)[0, sense]))
        ]
