from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from tqdm import tqdm


def optimise(
    parameters: Iterable[torch.nn.Parameter],
    loss: Callable[[np.ndarray], torch.Tensor],
    tokens: Sequence[list[int]],
    *,
    epochs: int,
    batch_size: int,
    learning_rate: float,
) -> None:
    """Minimise the loss over batches of row numbers. A batch's posts have about one length, so little is padding."""
    random = np.random.default_rng(0)
    batches = []
    for _ in range(epochs):
        order = np.argsort([len(ids) + random.uniform(0, 4) for ids in tokens])
        batches += [order[start : start + batch_size] for start in random.permutation(range(0, len(order), batch_size))]
    trained = list(parameters)
    optimizer = torch.optim.AdamW(trained, learning_rate, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, learning_rate, len(batches), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in tqdm(batches, "Pre-training", mininterval=10):
        optimizer.zero_grad()
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
