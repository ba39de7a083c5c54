"""Run the paper's experiments, and rewrite the tables and plots of docs/experiments.md.

python -m benchmarks.paper

The peers' fills are cached, so a second run redoes only whyfill's methods.
"""

import pandas as pd
from tqdm import tqdm

from benchmarks.paper import page
from benchmarks.paper.measures import measure
from benchmarks.paper.trials import TRIALS, Trial

measured = {tuple(trial): measure(trial) for trial in tqdm(TRIALS, disable=None)}
page.rewrite(pd.concat(measured, names=list(Trial._fields)))
print(f"Rewrote {page.PAGE}")
