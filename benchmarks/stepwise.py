"""Time the stepwise search beside R's `step` on the same table, and check that both choose the same terms.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/stepwise.py

It needs `Rscript`. The table is simulated, at the size of the paper's largest experiment. Times are CPU seconds
of the search alone; ours includes PRESS at every step and the trace past the minimum, which R does not compute.
"""

import argparse
import subprocess
import time
from statistics import median

import numpy as np
import pandas as pd

from modeling.intensity import stepwise
from modeling.intensity.features import NAMES

R_SEARCH = """
d <- read.csv(file("stdin"))
k <- if (commandArgs(TRUE) == "bic") log(nrow(d)) else 2
seconds <- system.time({
  usable <- names(na.omit(coef(lm(y ~ ., d))))[-1]
  d <- d[c(usable, "y")]
  forward <- step(lm(y ~ ., d), scope = ~ .^2, direction = "forward", k = k, trace = 0)
  chosen <- step(forward, direction = "backward", k = k, trace = 0)
})
cat(seconds[["user.self"]] + seconds[["sys.self"]], attr(terms(chosen), "term.labels"))
"""


def simulate(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Skewed, correlated features on very different scales, with F43-F45 as sums, and a target with interactions."""
    random = np.random.default_rng(seed)
    skewed = np.exp(0.4 * random.normal(size=(rows, 1)) + 0.5 * random.normal(size=(rows, 42)))
    table = pd.DataFrame(skewed * 10.0 ** random.integers(-2, 5, 42), columns=NAMES[:42])
    table["f43"], table["f44"] = table.loc[:, "f28":"f37"].sum(axis=1), table.loc[:, "f38":"f42"].sum(axis=1)
    table["f45"] = table["f43"] + table["f44"]
    standard = (skewed - skewed.mean(axis=0)) / skewed.std(axis=0)
    left, right = random.permutation(42)[:16].reshape(2, 8)
    signal = standard[:, ::3] @ random.normal(0, 0.2, 14) + 0.12 * (standard[:, left] * standard[:, right]).sum(axis=1)
    return table, pd.Series(3 + signal + random.normal(0, 0.7, rows))


def search_with_r(table: pd.DataFrame, target: pd.Series, criterion: str) -> tuple[float, set[frozenset[str]]]:
    text = table.assign(y=target).to_csv(index=False)
    reply = subprocess.run(
        ["Rscript", "-e", R_SEARCH, criterion], input=text, capture_output=True, text=True, check=True
    )
    seconds, *terms = reply.stdout.split()
    return float(seconds), {frozenset(term.split(":")) for term in terms}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=734)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    table, target = simulate(options.rows, options.seed)

    timings = []
    for _ in range(5):
        start = time.process_time()
        selection = stepwise.select(table, target)
        timings.append(time.process_time() - start)
    ours = set(map(frozenset, selection.models[selection.best]))
    r_seconds, theirs = search_with_r(table, target, "bic")

    print(f"R: {r_seconds:.1f} s, {len(theirs)} terms")
    print(f"quakeapp: {median(timings):.3f} s (median of 5), {len(ours)} terms, {len(selection.trace)} steps")
    print(f"{r_seconds / median(timings):.0f} times faster; same terms: {ours == theirs}")


if __name__ == "__main__":
    main()
