"""Fits the local judge's classifiers to what read-cases.ts wrote, and prints their cross-validated accuracy.

Usage: python fit.py FOLDER OUT.json (needs scikit-learn)
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

WIDTH = 768
# Each layer has two rows: the first token's state, and the mean state.
LAYERS = (6, 8, 10, 12)
ROWS = [2 * (layer - 1) + row for layer in LAYERS for row in (0, 1)]
STRENGTH = 0.01
# A hint is one number among thousands, so it is held back less than they are.
HINT_SCALE = 10


def fit(folder: Path, head: str) -> dict[str, object]:
    cases = json.loads((folder / f"{head}.json").read_text())
    states = [np.fromfile(folder / case["file"], np.float32).reshape(-1, WIDTH)[ROWS].ravel() for case in cases]
    features = np.hstack([states, [case["hints"] for case in cases]])
    fails, groups = ([case[field] for case in cases] for field in ("fails", "group"))
    boost = np.where(np.arange(features.shape[1]) < len(ROWS) * WIDTH, 1, HINT_SCALE)
    scaler, regression = StandardScaler(), LogisticRegression(C=STRENGTH, class_weight="balanced", max_iter=500)
    pipeline = make_pipeline(scaler, FunctionTransformer(lambda scaled: scaled * boost), regression)

    guesses = cross_val_predict(pipeline, features, fails, groups=groups, cv=GroupKFold(5))
    print(f"{head}: balanced accuracy {balanced_accuracy_score(fails, guesses):.3f} on {len(cases)} cases")

    pipeline.fit(features, fails)
    weights = np.array([float(f"{weight:.4g}") for weight in regression.coef_[0] * boost / scaler.scale_])
    return {
        "rows": {row: weights[at * WIDTH : (at + 1) * WIDTH].tolist() for at, row in enumerate(ROWS)},
        "hints": weights[len(ROWS) * WIDTH :].tolist(),
        "bias": round(float(regression.intercept_[0] - weights @ scaler.mean_), 4),
    }


if __name__ == "__main__":
    readings = Path(sys.argv[1])
    heads = {index.stem: fit(readings, index.stem) for index in sorted(readings.glob("*.json"))}
    Path(sys.argv[2]).write_text(json.dumps(heads, separators=(",", ":")) + "\n")
