"""The linear model that the stepwise search settles on: its final fit, its statistics and its predictions."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from modeling.intensity.stepwise import Term, design, label

# A feature is far outside its training range once past either end by this share of the range.
MARGIN = 0.25


@dataclass(frozen=True)
class Regression:
    """`inputs` has the training `median`, `mean`, `scale`, `low` and `high` of each feature in the terms.

    `coefficients` has a row for the intercept and then for each term. They apply to standardised features.
    """

    terms: list[Term]
    inputs: pd.DataFrame
    coefficients: pd.DataFrame

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        inputs, coefficients = (pd.DataFrame.from_dict(data[part], "index") for part in ("inputs", "coefficients"))
        return cls([tuple(name.split(":")) for name in coefficients.index[1:]], inputs, coefficients)

    def to_json(self) -> dict[str, Any]:
        return {"inputs": self.inputs.to_dict("index"), "coefficients": self.coefficients.to_dict("index")}

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        """A far feature counts as just short of far, or one product of two would swamp every other term."""
        standard = _standardise(self._held(features), self.inputs)
        return design(standard, self.terms) @ self.coefficients["estimate"].to_numpy()

    def is_far(self, features: pd.DataFrame) -> pd.Series:
        """Whether any feature in the terms lies far outside its training range."""
        return (features[self.inputs.index] - self._held(features)).abs().gt(0).any(axis=1)

    def _held(self, features: pd.DataFrame) -> pd.DataFrame:
        low, high = self.inputs["low"], self.inputs["high"]
        return features[self.inputs.index].clip(low - MARGIN * (high - low), high + MARGIN * (high - low), axis=1)


def impute(features: pd.DataFrame) -> pd.DataFrame:
    """Fill undefined values with their feature's median. A feature that is never defined becomes a constant."""
    return features.fillna(features.dropna(axis=1, how="all").median()).fillna(0)


def fit(
    features: pd.DataFrame, target: pd.Series, terms: list[Term]
) -> tuple[Regression, dict[str, float], pd.DataFrame]:
    """The model, its statistics, and each training row's diagnostics. The features must have been imputed."""
    # Workers only predict, and this import takes a second.
    from statsmodels.regression.linear_model import OLS

    used = features[[term[0] for term in terms if len(term) == 1]]
    inputs = pd.DataFrame(
        {"median": used.median(), "mean": used.mean(), "scale": used.std(ddof=0), "low": used.min(), "high": used.max()}
    )
    columns = design(_standardise(used, inputs), terms)
    result = OLS(target.to_numpy(dtype=float), columns).fit()
    coefficients = pd.DataFrame(
        {
            "estimate": result.params,
            "standard_error": result.bse,
            "p_value": result.pvalues,
            "standardised": result.params * columns.std(axis=0) / target.std(ddof=0),
        },
        index=["intercept", *map(label, terms)],
    )
    statistics = {
        "r2": float(result.rsquared),
        "adjusted_r2": float(result.rsquared_adj),
        "mae": float(np.abs(result.resid).mean()),
        "mse": float(np.square(result.resid).mean()),
        "n": int(result.nobs),
        "p": len(terms),
        "p_value": float(result.f_pvalue),
    }
    leverage = result.get_influence().hat_matrix_diag
    rows = pd.DataFrame({"observed": target, "fitted": result.fittedvalues, "leverage": leverage})
    return Regression(terms, inputs, coefficients), statistics, rows


def _standardise(features: pd.DataFrame, inputs: pd.DataFrame) -> pd.DataFrame:
    return (features[inputs.index].astype(float).fillna(inputs["median"]) - inputs["mean"]) / inputs["scale"]
