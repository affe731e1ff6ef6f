"""Fit one network to examples."""

import copy
import random
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from acres_db.trials.outputs import Bond, Tag, Trait
from acres_db.trials.reading import tagged_groups
from training.trials.examples import TOKEN_TARGETS, UNKNOWN, Example
from training.trials.muon import Muon
from training.trials.network import FORBIDDEN, Network

BATCH = 12
DROPOUT = 0.3
WORD_DROPOUT = 0.08
RATE = 4e-3
QUIET_SHARE = 0.28  # of the abstracts with no results, that each epoch reads
OUTCOME_SHARE = 0.6  # of the abstracts labelled for outcomes only
INVENTED_SHARE = 0.7
OWN_MENTIONS = 0.7  # how often the linker is taught on the tagger's mentions, so that it learns to live with them
TAG_WEIGHTS = {"group": 0.35, "outcome": 0.3, "condition": 0.2, "kind": 1.2, "age": 1.0, "size": 0.5, "randomized": 0.5}


def fit(examples: list[Example], epochs: int, seed: int) -> Network:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    chance = random.Random(seed)
    network = Network(DROPOUT)
    average = copy.deepcopy(network).eval()
    matrices = [p for name, p in network.named_parameters() if "weight" in name and p.ndim == 2 and min(p.shape) >= 64]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimisers = [
        Muon(matrices, RATE),
        torch.optim.AdamW(others, RATE, (0.9, 0.98), weight_decay=0.02, fused=True),
    ]
    schedule = [list(_batches(examples, chance)) for _ in range(epochs)]
    steps, step = sum(map(len, schedule)), 0
    for epoch, batches in enumerate(schedule, 1):
        spent: Counter[str] = Counter()
        for batch in batches:
            step += 1
            costs = losses(network, batch, OWN_MENTIONS * min(1, 4 * step / steps) ** 2)
            network.zero_grad()
            torch.stack(list(costs.values())).sum().div(BATCH).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 20, foreach=True)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = RATE * min(step / 60, 1.02 - step / steps)
                optimiser.step()
            if step % 4 == 0:
                with torch.no_grad():
                    torch._foreach_lerp_(list(average.parameters()), list(network.parameters()), min(1, 40 / step))
            spent.update({name: cost.item() / len(batches) / BATCH for name, cost in costs.items()})
        print(
            f"epoch {epoch}:",
            *(f"{name} {cost:.2f}" for name, cost in sorted(spent.items())),
            file=sys.stderr,
            flush=True,
        )
    return average


def _batches(examples: list[Example], chance: random.Random) -> Iterator[list[Example]]:
    chosen = [example for example in examples if chance.random() < _share(example)]
    chosen.sort(key=lambda example: len(example.tags) + chance.uniform(0, 12))
    for start in chance.sample(range(0, len(chosen) - BATCH + 1, BATCH), len(chosen) // BATCH):
        yield chosen[start : start + BATCH]


def _share(example: Example) -> float:
    if example.invented:
        return INVENTED_SHARE
    return 1.0 if example.has_results else OUTCOME_SHARE if example.trial == UNKNOWN else QUIET_SHARE


def _padded(arrays: list[np.ndarray], value: int = 0) -> Tensor:
    padded = pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True, padding_value=value)
    # oneDNN builds a kernel for each length, so few lengths are used.
    return functional.pad(padded, (0, 0) * (padded.ndim - 2) + (0, -padded.shape[1] % 24), value=value)


def losses(network: Network, batch: list[Example], own_mentions: float = 0.0) -> dict[str, Tensor]:
    vectors, lexical, categories = (
        _padded([getattr(example.features, name) for example in batch]) for name in ("vectors", "lexical", "categories")
    )
    identity = _padded([example.features.identity + 1 for example in batch])
    if network.training:
        # A word is hidden everywhere in an abstract, as an unseen drug name would be. Rare words are hidden more.
        draw = torch.rand(identity.shape[0], identity.shape[1] + 1).gather(1, identity)
        known = draw > WORD_DROPOUT * torch.where((lexical[..., 0] > 0) & (lexical[..., 0] < 300), 0.2, 1.0)
        vectors, lexical = vectors * known[..., None], lexical * known[..., None]
    # Half precision only for the reader: the linker's shapes differ for every abstract, and each would need a kernel.
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        states, tags, trial = network.reader(vectors, lexical, categories, identity)
    wanted = _padded([example.tags for example in batch], UNKNOWN)
    costs = {"trial": _cost(trial, torch.tensor([example.trial for example in batch]))}
    for column, name in enumerate(TOKEN_TARGETS):
        costs[name] = TAG_WEIGHTS[name] * _cost(tags[..., getattr(Tag, name.upper())], wanted[..., column])
    for example, own_states, own_vectors, own_tags in zip(
        batch, states.float().unbind(), vectors, tags.detach().float().numpy(), strict=True
    ):
        if links := example.links:
            length = len(example.tags)
            tagged = tagged_groups(links.tokens, own_tags[:length]) if torch.rand(()) < own_mentions else []
            inputs, targets = links.lesson([extent for extent, _ in tagged] or links.labelled_mentions)
            scores = network.linker(own_states[:length], own_vectors[:length], _tensors(inputs))
            for name, cost in _link_costs(scores, _tensors(targets)).items():
                costs[name] = costs.get(name, 0) + cost
    return costs


def _tensors(arrays: dict[str, np.ndarray]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _link_costs(scores: dict[str, Tensor], wanted: dict[str, Tensor]) -> dict[str, Tensor]:
    figures, names = len(wanted["groups"]), len(wanted["names"])
    # Any mention of the right group will do.
    right = (scores["groups"].log_softmax(-1) + FORBIDDEN * ~wanted["groups"]).logsumexp(-1)
    return {
        "bonds": _cost(scores["bonds"][..., : Bond.GROUP], wanted["bonds"][..., : Bond.GROUP]) * 4 / max(figures, 4),
        "same group": _cost(scores["bonds"][..., Bond.GROUP], wanted["bonds"][..., Bond.GROUP]) * 0.7 / max(figures, 4),
        "groups": -1.5 * (right * wanted["groups"].any(-1)).sum(),
        "spans": 0.3 * _cost(scores["spans"].transpose(1, 2), wanted["spans"]),
        "definition": 0.2 * _cost(scores["definition"].transpose(1, 2), wanted["definition"]),
        "polarity": 0.6 * _cost(scores["traits"][:, Trait.POLARITY], wanted["traits"][:, 0]),
        "traits": 0.25 * _cost(scores["traits"][:, Trait.POLARITY.stop :], wanted["traits"][:, 1:]),
        "aliases": _cost(scores["aliases"], wanted["aliases"]) * 3 / max(names, 3),
        "names": 0.3 * _cost(scores["names"], wanted["names"]),
    }


def _cost(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy over the last axis, or binary where there is one logit for each target."""
    if logits.ndim > targets.ndim:
        return functional.cross_entropy(
            logits.flatten(0, -2).float(), targets.flatten(), ignore_index=UNKNOWN, reduction="sum"
        )
    known = (targets != UNKNOWN).float()
    return functional.binary_cross_entropy_with_logits(logits.float(), targets * known, known, reduction="sum")
