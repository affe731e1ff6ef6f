"""Turn labelled abstracts into the network's inputs and targets. A target of -1 is unknown, and costs nothing."""

import re
from dataclasses import dataclass

import numpy as np

from acres_db.article import Article, Section
from acres_db.text.document import Document
from acres_db.text.tokens import Tokens, words_of
from acres_db.trials.link_features import Figures, Kind, link_features
from acres_db.trials.mentions import Extent, collect_mentions, name_key
from acres_db.trials.outputs import AGE_KINDS, POLARITIES, Bond, Pointer
from acres_db.trials.token_features import TokenFeatures, token_features
from training.trials.align import AlignedResult, Aligner
from training.trials.corpus import Record, document_of

UNKNOWN = -1
TOKEN_TARGETS = ("group", "outcome", "condition", "kind", "age", "size", "randomized")


@dataclass
class Example:
    features: TokenFeatures
    tags: np.ndarray  # a column for each of TOKEN_TARGETS
    trial: int = UNKNOWN
    has_results: bool = False
    invented: bool = False
    links: "Links | None" = None


@dataclass(frozen=True)
class Links:
    """What the linker learns from. Its mentions may be the labelled ones or the tagger's own, mistakes and all."""

    tokens: Tokens
    figures: Figures
    labelled_mentions: list[Extent]
    arms: list[Record]
    owners: np.ndarray  # for each token, the arm that it mentions
    figure_arms: np.ndarray  # for each figure, whether it is each arm's
    figure_targets: dict[str, np.ndarray]

    def lesson(self, extents: list[Extent]) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The linker's inputs and targets."""
        mentions = collect_mentions(self.tokens, extents)
        votes = np.zeros((len(mentions.names), len(self.arms)))
        for name, (first, last) in zip(mentions.name_of, extents, strict=True):
            owners = self.owners[first : last + 1]
            np.add.at(votes[name], owners[owners != UNKNOWN], 1)
        arm_of = np.where(votes.any(1), votes.argmax(1), UNKNOWN)
        known = arm_of != UNKNOWN
        aliases = np.where(known[:, None] & known, arm_of[:, None] == arm_of, UNKNOWN)
        np.fill_diagonal(aliases, UNKNOWN)
        names = np.array([self._name_traits(words, arm) for words, arm in zip(mentions.names, arm_of, strict=True)])
        groups = (self.figure_arms[:, arm_of] & known)[:, mentions.name_of]
        targets = self.figure_targets | {"names": names, "aliases": aliases, "groups": groups}
        return link_features(self.tokens, self.figures, mentions), targets

    def _name_traits(self, words: tuple[str, ...], arm: int) -> tuple[int, int, int]:
        """In the order of NameTrait."""
        if arm == UNKNOWN:
            return UNKNOWN, 0, 0
        likeness = [[_dice(set(words), known) for known in other["keys"]] for other in self.arms]
        fits_best = max(likeness[arm]) > max((max(own) for n, own in enumerate(likeness) if n != arm), default=0)
        return self.arms[arm]["role"] == "control", fits_best and likeness[arm][0] >= 0.7, 1


def _dice(a: set[str], b: set[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b))


def trial_example(record: Record, invented: bool = False) -> Example:
    tokens = Tokens(document_of(record))
    tags = {name: np.full(len(tokens), UNKNOWN) for name in TOKEN_TARGETS}
    numbers = ~np.isnan(tokens.values)
    tags["kind"][numbers] = Kind.NONE
    if record["kind"] != "trial":
        return Example(token_features(tokens), np.column_stack(list(tags.values())), trial=0)

    aligner = Aligner(tokens, record)
    sizes = aligner.sizes()
    tags["group"] = _span_tags(len(tokens), list(aligner.mentions))
    tags["condition"] = _span_tags(
        len(tokens), [e for quote in record["conditions"] for e in aligner.occurrences(quote)]
    )
    for result in aligner.unaligned:
        tags["kind"][aligner.sentence_tokens(result)] = UNKNOWN
    kinds = dict.fromkeys(sizes, Kind.SIZE)
    kinds |= {at: kind for result in aligner.results for _, cell in result.cells for kind, at in cell.items()}
    sizes = {at: arms for at, arms in sizes.items() if kinds[at] in (Kind.SIZE, Kind.TOTAL)}
    tags["kind"][list(kinds)] = list(kinds.values())
    tags["size"][numbers] = tags["age"][numbers] = 0
    tags["size"][list(sizes)] = 1
    _tag_ages(tags["age"], tokens, record)
    stated = [arm["size"] for arm in record["arms"]]
    if all(stated) and (tokens.values == sum(stated)).any():
        tags["randomized"][numbers] = tokens.values[numbers] == sum(stated)

    if invented:
        tags["condition"][:] = UNKNOWN  # they were written for their results
    example = Example(token_features(tokens), np.column_stack(list(tags.values())), 1, bool(aligner.results), invented)
    if aligner.mentions:
        kinds = dict(sorted(kinds.items())) or {0: Kind.NONE}
        figures = Figures(np.array(list(kinds)), np.array(list(kinds.values())))
        ids = [arm["id"] for arm in record["arms"]]
        arms = [
            arm | {"keys": [set(name_key(words_of(name))) for name in arm["names"] if name] or [{""}]}
            for arm in record["arms"]
        ]
        owners = np.full(len(tokens), UNKNOWN)
        for (first, last), arm in aligner.mentions.items():
            owners[first : last + 1] = ids.index(arm)
        owned, targets = _figure_targets(aligner, figures, sizes)
        figure_arms = np.array([[arm in own for arm in ids] for own in owned])
        example.links = Links(tokens, figures, list(aligner.mentions), arms, owners, figure_arms, targets)
    return example


def outcome_document(record: Record) -> tuple[Tokens, list[tuple[int, int]], int]:
    """An EvidenceOutcomes abstract, its outcomes' characters in `Tokens.text`, and where its labelled part begins."""
    title, _, abstract = record["text"].partition("\n")
    tokens = Tokens(Document(Article(title, (Section(None, abstract),))))
    results = re.search(r"^[A-Z ]*(?:RESULT|FINDING)", record["text"], re.M)
    begins = min([start for start, _ in record["outcomes"]] + ([results.start()] if results else []), default=0)
    return tokens, [tuple(extent) for extent in record["outcomes"]], record["text"].rfind("\n", 0, begins + 1)


def outcome_example(record: Record) -> Example:
    tokens, outcomes, begins = outcome_document(record)
    extents = [
        (np.searchsorted(tokens.ends, start + 1), np.searchsorted(tokens.starts, end) - 1) for start, end in outcomes
    ]
    tags = np.full((len(tokens), len(TOKEN_TARGETS)), UNKNOWN)
    labelled = np.array(tokens.starts) >= begins
    tags[labelled, TOKEN_TARGETS.index("outcome")] = _span_tags(len(tokens), extents)[labelled]
    return Example(token_features(tokens), tags)


def _span_tags(length: int, extents: list) -> np.ndarray:
    tags = np.zeros(length, int)
    for first, last in sorted(extents, key=lambda extent: extent[1] - extent[0]):
        tags[first : last + 1] = 2
        tags[first : first + 1] = 1
    return tags


def _tag_ages(tags: np.ndarray, tokens: Tokens, record: Record) -> None:
    cues = np.flatnonzero(tokens.marks("age", "aged", "ages", "old", "older", "olds", "younger", "years"))
    for kind, age in record["ages"].items():
        places = np.flatnonzero(tokens.values == age["value"])
        if len(places):
            gaps = np.abs(places[:, None] - cues).min(1, initial=99)
            tags[places[gaps <= max(4, gaps.min())]] = 1 + AGE_KINDS.index(kind)


def _figure_targets(
    aligner: Aligner, figures: Figures, sizes: dict[int, set[str]]
) -> tuple[list[set[str]], dict[str, np.ndarray]]:
    """The arms of each figure, and the targets that do not depend on mentions."""
    row = {at: number for number, at in enumerate(figures.at.tolist())}
    count, tokens = len(row), aligner.tokens
    arms: list[set[str]] = [set() for _ in row]
    bonds = np.zeros((count, count, len(Bond)), int)
    spans = np.full((count, 2 * len(Pointer)), UNKNOWN)
    definition = np.full((count, 2), UNKNOWN)
    traits = np.full((count, 4), UNKNOWN)  # polarity, patient-oriented, primary, shared
    for result in aligner.results:
        labels = result.labels
        members = [row[at] for _, cell in result.cells for at in cell.values()]
        bonds[..., Bond.RESULT][np.ix_(members, members)] = 1
        for arm, cell in result.cells:
            own = [row[at] for at in cell.values()]
            bonds[..., Bond.MEASUREMENT][np.ix_(own, own)] = 1
            for at in cell.values():
                arms[row[at]].add(arm)
                spans[row[at]] = _span_targets(aligner, result, at)
                definition[row[at]] = _definition(aligner, labels, at)
                kind = (POLARITIES.index(labels["polarity"]), labels["orientation"] == "patient", labels["primary"])
                traits[row[at]] = (*kind, members.count(row[at]) > 1)
    for at, owners in sizes.items():
        if not arms[row[at]]:
            arms[row[at]] = owners
            traits[row[at], 3] = len(owners) > (tokens.values[list(sizes)] == tokens.values[at]).sum()
    single = np.array([len(owners) == 1 for owners in arms])
    same_arm = np.array([[a == b for b in arms] for a in arms])
    bonds[..., Bond.GROUP] = np.where(single[:, None] & single, same_arm, UNKNOWN)
    sized, totals = figures.kinds == Kind.SIZE, figures.kinds == Kind.TOTAL
    spans[totals] = definition[totals] = traits[totals, :3] = UNKNOWN
    bonds[sized, :, :2] = bonds[:, sized, :2] = bonds[np.diag_indices(count)] = UNKNOWN
    return arms, {"bonds": bonds, "spans": spans, "definition": definition, "traits": traits}


def _span_targets(aligner: Aligner, result: AlignedResult, at: int) -> list[int]:
    sentence = aligner.tokens.sentence_range(at)
    lead = min(place for _, cell in result.cells for place in cell.values() if place in sentence)
    targets = []
    for quote in (result.labels["outcome"][0], result.labels["time"], result.labels["subgroup"]):
        inside = [extent for extent in aligner.occurrences(quote) if extent[0] in sentence and extent[1] in sentence]
        if inside:
            nearest = min(inside, key=lambda extent: lead - extent[1] if extent[1] < lead else 2 * (extent[0] - lead))
            targets += [place - sentence.start for place in nearest]
        else:
            targets += [UNKNOWN if quote else at - sentence.start] * 2
    return targets


def _definition(aligner: Aligner, labels: Record, at: int) -> Extent:
    """Where the outcome is spelled out, or named if the figure's sentence does not name it."""
    name, *spelled = labels["outcome"]
    sentence = aligner.tokens.sentence_range(at)
    if not spelled and any(first in sentence for first, _ in aligner.occurrences(name)):
        return 0, 0
    found = [extent for extent in aligner.occurrences(labels["outcome"][-1]) if extent[0] > 0]
    cues = np.flatnonzero(aligner.tokens.marks("primary", "defined", "secondary", "endpoint", "outcome", "point", "("))
    return min(
        found, key=lambda e: (e[0] > sentence.stop, np.abs(cues - e[0]).min(initial=99)), default=(UNKNOWN, UNKNOWN)
    )
