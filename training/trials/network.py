"""The extractor's network: a reader that tags tokens, and a linker that joins figures, groups and outcomes.

ACRES's taggers and linking models share one BiLSTM here, so that each task's labels teach the others.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from acres_db.trials import link_features as pairs
from acres_db.trials.outputs import Bond, NameTrait, Pointer, Tag, Trait
from acres_db.trials.token_features import CATEGORY_SIZES, COMMON_WORDS, SUFFIXES
from training.trials.vectors import DIMENSIONS

HIDDEN = 128
WIDE = 2 * HIDDEN
STATE = 176  # what the linker is given of each token
FORBIDDEN = -1e4


class Categories(nn.Module):
    """A sum of embeddings, one for each column, as one matrix product."""

    offsets: Tensor

    def __init__(self, sizes: tuple[int, ...], width: int) -> None:
        super().__init__()
        self.register_buffer("offsets", torch.tensor([0, *sizes[:-1]]).cumsum(0), persistent=False)
        self.table = nn.Parameter(torch.randn(sum(sizes), width) * 0.6 / len(sizes) ** 0.5)

    def forward(self, columns: Tensor) -> Tensor:
        marks = torch.zeros(*columns.shape[:-1], len(self.table), dtype=self.table.dtype)
        return marks.scatter_(-1, columns + self.offsets, 1.0) @ self.table


class Reader(nn.Module):
    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.words, self.suffixes = nn.Embedding(COMMON_WORDS, 48), nn.Embedding(SUFFIXES, 48)
        nn.init.normal_(self.words.weight, std=0.3)
        nn.init.normal_(self.suffixes.weight, std=0.2)
        self.categories = Categories(CATEGORY_SIZES, 48)
        self.first = nn.LSTM(DIMENSIONS + 96, HIDDEN, bidirectional=True, batch_first=True)
        self.recalled = nn.Linear(WIDE, 64)
        self.second = nn.LSTM(WIDE + 64, HIDDEN, bidirectional=True, batch_first=True)
        self.norms = nn.ModuleList([nn.LayerNorm(WIDE), nn.LayerNorm(WIDE)])
        self.tags = nn.Sequential(nn.Linear(WIDE, 128), nn.ReLU(), nn.Linear(128, Tag.WIDTH))
        self.trial = nn.Linear(WIDE, 1)
        self.states = nn.Linear(WIDE, STATE)
        self.dropout = dropout

    def forward(self, vectors: Tensor, lexical: Tensor, categories: Tensor, identity: Tensor) -> tuple[Tensor, ...]:
        learned = self.words(lexical[..., 0]) + self.suffixes(lexical[..., 1])
        inputs = torch.cat([self._drop(torch.cat([vectors, learned], -1), 0.6), self.categories(categories)], -1)
        first = self.norms[0](self.first(inputs)[0])
        # Each word hears how it is used elsewhere in the abstract: "bisoprolol" is a group because of one sentence.
        same = (identity[:, :, None] == identity[:, None, :]).to(first.dtype)
        dropped = self._drop(first)
        recalled = same @ torch.relu(self.recalled(dropped)) / same.sum(-1, keepdim=True)
        states = self._drop(first + self.norms[1](self.second(torch.cat([dropped, recalled], -1))[0])) * 0.7
        return self.states(states), self.tags(states), self.trial(states.mean(1))[:, 0]

    def _drop(self, values: Tensor, share: float = 1.0) -> Tensor:
        if not self.training:
            return values
        # Each token takes one of a few masks: far cheaper than a draw for each value.
        keep = 1 - self.dropout * share
        masks = (torch.rand(61, values.shape[-1]) < keep).to(values.dtype) / keep
        return values * masks[torch.randint(61, values.shape[:2])]


class PairScorer(nn.Module):
    def __init__(self, sizes: tuple[int, ...], outputs: int, width: int = 128) -> None:
        super().__init__()
        self.left, self.right = nn.Linear(STATE, 2 * width), nn.Linear(STATE, 2 * width)
        self.features = Categories(sizes, width)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, outputs))
        self.width = width

    def forward(self, left: Tensor, right: Tensor, features: Tensor, chosen: Tensor | None = None) -> Tensor:
        """Each of `left` with each of `right`, or with those of `right` that are `chosen` for it."""
        right = self.right(right) if chosen is None else functional.embedding(chosen, self.right(right))
        (a, p), (b, q) = self.left(left)[:, None].split(self.width, -1), right.split(self.width, -1)
        return self.score(torch.addcmul(a + b + self.features(features), p, q))


class Linker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.kinds = nn.Embedding(len(pairs.Kind), STATE)
        nn.init.normal_(self.kinds.weight, std=0.1)
        self.mention = nn.Linear(3 * STATE, STATE)
        self.bonds = PairScorer(pairs.FIGURE_PAIR_SIZES, len(Bond))
        self.groups = PairScorer(pairs.FIGURE_MENTION_SIZES, 1)
        self.spans = PairScorer(pairs.FIGURE_WORD_SIZES, 2 * len(Pointer))
        self.aliases = PairScorer(pairs.MENTION_PAIR_SIZES, 2, 64)
        self.transitive = nn.Sequential(nn.Linear(5, 16), nn.ReLU(), nn.Linear(16, 1))
        self.names = nn.Sequential(nn.Linear(STATE, 64), nn.ReLU(), nn.Linear(64, len(NameTrait)))
        self.asks, self.answers = nn.Linear(2 * STATE, 64), nn.Linear(STATE, 66)
        self.traits = nn.Sequential(nn.Linear(3 * STATE + 2 * DIMENSIONS, 128), nn.ReLU(), nn.Linear(128, Trait.WIDTH))

    def forward(self, states: Tensor, vectors: Tensor, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        """Scores for one abstract, as logits."""
        figures = states[inputs["figure_at"]] + self.kinds(inputs["figure_kinds"])
        ends = states[inputs["mention_first"]], states[inputs["mention_last"]]
        mentions = self.mention(torch.cat([*ends, inputs["mention_covers"] @ states], -1))
        members = inputs["name_members"]
        names = members @ mentions / members.sum(1, keepdim=True)
        mentions = mentions + 0.5 * members.T @ names
        bonds = self.bonds(figures, figures, inputs["figure_pairs"])

        # Only counts and percentages look for words: sizes and totals would double the work.
        kinds, positions = inputs["figure_kinds"], torch.arange(states.shape[0])
        looks = (
            (kinds == int(pairs.Kind.EVENTS)) | (kinds == int(pairs.Kind.PERCENT)) | (torch.arange(kinds.shape[0]) == 0)
        )
        leads, lead_of = looks.nonzero()[:, 0], looks.long().cumsum(0) - 1
        words, window = torch.unique(inputs["window"][leads], return_inverse=True)
        window = window.reshape(leads.shape[0], -1)
        spans = self.spans(figures[leads], states[words], inputs["figure_words"][leads], window)[lead_of]
        spans = spans + FORBIDDEN * (1 - inputs["window_inside"][..., None])
        weights = _inside(spans[..., Pointer.OUTCOME], spans[..., Pointer.OUTCOME + 1]) * looks[:, None]
        in_outcome = (weights[:, None] @ (inputs["window"][..., None] == words).to(weights.dtype))[:, 0]
        outcome = in_outcome @ states[words]

        asks, answers = self.asks(torch.cat([figures, outcome], -1)), self.answers(states)
        definition = torch.stack(
            [
                asks[:, 32 * i : 32 * i + 32] @ answers[:, 32 * i : 32 * i + 32].T / 4 + answers[:, 64 + i]
                for i in (0, 1)
            ],
            -1,
        )
        # Token 0, the title's first, stands for "no definition".
        in_definition = _inside(definition[..., 0], definition[..., 1]) * (positions > 0)
        meaning = [outcome, in_definition @ states, in_outcome @ vectors[words], in_definition @ vectors]
        return {
            "bonds": (bonds + bonds.transpose(0, 1)) / 2,
            "groups": self.groups(figures, mentions, inputs["figure_mentions"])[..., 0],
            "spans": spans,
            "definition": definition,
            "traits": self.traits(torch.cat([figures, *meaning], -1)),
            "aliases": self._aliases(mentions, members, inputs["mention_pairs"]),
            "names": self.names(names),
        }

    def _aliases(self, mentions: Tensor, members: Tensor, features: Tensor) -> Tensor:
        """Whether two names are one group's. Their most telling pair of mentions decides, then the other names."""
        scores = self.aliases(mentions, mentions, features)
        scores = (scores + scores.transpose(0, 1)) / 2
        weights = scores[..., 1].clamp(-8, 8).exp()
        direct = members @ (weights * scores[..., 0]) @ members.T / (members @ weights @ members.T)
        count = torch.arange(members.shape[0])
        others = (count[:, None] != count).to(direct.dtype)
        same = torch.sigmoid(direct).detach() * others
        a, b, third = same[:, None], same[None], others[:, None] * others[None]
        through = [a * b, (a - b).abs() * third, (1 - a) * (1 - b) * third]
        hints = [*(hint.amax(-1) for hint in through), same, (a * b).sum(-1) / (0.5 + (a + b).sum(-1) / 2)]
        return direct + 3 * self.transitive(2 * torch.stack(hints, -1))[..., 0]


def _inside(first: Tensor, last: Tensor) -> Tensor:
    """Weights that average over a span, from the scores of its first and last words."""
    first, last = functional.softmax(first.detach(), -1), functional.softmax(last.detach(), -1)
    inside = first.cumsum(-1) * (1 - last.cumsum(-1) + last)
    return inside / (inside.sum(-1, keepdim=True) + 0.05)


class Network(nn.Module):
    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        self.reader, self.linker = Reader(dropout), Linker()
