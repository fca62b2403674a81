"""The decision tree of Antunes and Matos (2017)."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.supervised.base import Classifier, Model, quietly_fitted
from wsd_desk.records import Clue, Clues, Mention


class Tree(Classifier):
    name = "tree"
    title = "A decision tree"

    def train(self, rows: csr_array, targets: np.ndarray) -> Any:
        from sklearn.tree import DecisionTreeClassifier

        return quietly_fitted(DecisionTreeClassifier(random_state=0), rows, targets)

    def reasons(self, model: Model, mention: Mention, sense: int) -> list[Clues]:
        row, tree = model.features.rows([mention]), model.fitted.tree_
        shares = tree.value[:, 0, sense].tolist()
        steps = [Clue("(all labels)", shares[0])]
        for node, child in pairwise(model.fitted.decision_path(row).indices):
            column = tree.feature[node]
            label, spans = model.features.describe(column, mention, model.mentions)
            side = "at most" if child == tree.children_left[node] else "above"
            test = f"{side} {tree.threshold[node]:.3f}" if row[0, column] else "absent"
            steps.append(Clue(label, shares[child] - shares[node], spans, test))
        return [Clues("The path through the tree", tuple(steps), shares[model.fitted.apply(row)[0]])]
