"""The features of the study design model: n-grams, and phrases that state a design."""

import re
from collections.abc import Collection

from acres_db.evidence.design_rules import Design
from acres_db.evidence.linear import Features, ngrams, plain_words
from acres_db.text.document import Document

_ANIMALS = (
    "rats mice rabbits pigs piglets dogs cats sheep lambs goats cows calves broilers horses monkeys swine animals"
)
_ANIMAL = f"(?:{_ANIMALS.replace(' ', '|')})"
# Each cue is looked for only when one of its words is there, which is far quicker than a search.
_CUES = {
    "allocated": (
        "randomly randomized random randomization",
        r"randomly (?:\w+ )?(?:assign|allocat|divid|receiv|treat|distribut|given|placed)|(?:assign|allocat"
        r"|divid)\w+ (?:\w+ )?"
        r"(?:randomly|at random)|(?:were|was|we) (?:\w+ )?randomized|randomized (?:0 0 )?(?:to|into)\b|random order"
        r"|underwent randomization|random (?:assign|allocat)",
    ),
    "this trial": (
        "randomized",
        r"\b(?:a|an|this|the) (?:(?!non|of|quasi)\w+ ){0,6}randomized (?:(?!trials|studies)\w+ ){0,8}(?:trial|study"
        r"|design)\b",
    ),
    "blinded": (
        "blind blinded masked",
        r"(?:double|single|triple) (?:blind|masked)(?! (?:\w+ ){0,4}(?:trials|studies))",
    ),
    "placebo arm": ("placebo", r"(?:or|versus|vs|than|with|to|and) placebo(?! controlled)|placebo (?:group|n =|arm)"),
    "other trials": ("trials rcts studies", r"(?:randomized|controlled|clinical) (?:\w+ )?(?:trials|studies)|\brcts\b"),
    "not randomized": (
        "non nonrandomized quasi uncontrolled single nonrandom historical propensity",
        r"non ?random|quasi |uncontrolled (?:study|trial)|single arm|historical control|propensity",
    ),
    "arms compared": ("vs versus", r"% (?:\w+ ){0,6}(?:vs|versus) 0"),
    "groups compared": (
        "groups group arms arm",
        r"between (?:the )?(?:\w+ ){0,2}(?:groups|arms)|(?:control|placebo) (?:group|arm)",
    ),
    "arm sizes": ("n", r"n = 0+ (?:\w+ ){0,10}(?:or|and|vs|versus) (?:\w+ ){0,10}n = 0"),
    "tested": ("p ci", r"\bp [=<] 0|% ci"),
    "crossed": ("crossover cross", r"cross ?over"),
    "blind placebo": ("placebo", r"blind (?:\w+ ){0,2}placebo controlled (?:\w+ ){0,4}(?:trial|study)\b"),
    "reanalysed": (
        "hoc secondary pooled subanalysis substudy",
        r"post hoc|(?:secondary|pooled) analys|subanalysis|substudy",
    ),
    "risk factors": ("predictors predictor multivariate multivariable", r"predictor|multivaria"),
    "sampled": ("random randomly", r"random(?:ly)? (?:sampl|select|chosen|digit|effect|forest)"),
    "planned": ("will", r"will (?:be|receive|include|undergo|compare|assess|evaluate|recruit)"),
    "not yet enrolled": (
        "will",
        r"will be (?:\w+ )?(?:randomized|randomly|recruited|enrolled|allocated|assigned)|we will (?:recruit|enrol"
        r"|randomize)",
    ),
    "searched": (
        "medline pubmed embase cochrane searched search databases",
        r"medline|pubmed|embase|cochrane|(?:literature|systematic\w*) search|databases were searched",
    ),
    "selected studies": (
        "studies trials articles rcts papers",
        r"(?:inclusion|selection|eligibility) criteria|data (?:extraction|collection and analysis)|study selection"
        r"|0 (?:\w+ ){0,4}(?:studies|trials|articles|rcts|papers) (?:\w+ ){0,6}(?:included|met|identified|selected"
        r"|involving)",
    ),
    "says random": ("random randomly randomized randomization rct", ""),
    "systematic": ("systematic systematically meta", r"systematic(?:ally)? (?:\w+ )?review|meta analy"),
    "animals": (_ANIMALS, ""),
    "animals allocated": (_ANIMALS, rf"\b{_ANIMAL} (?:\w+ ){{0,8}}were (?:\w+ )?(?:random|divided|assigned|allocated)"),
    "cohort": ("cohort", r"cohort (?:study|of|design|analysis)|spective (?:\w+ )?cohort"),
    "retrospective": ("retrospective retrospectively records charts", r"retrospective|(?:records|charts) (?:of|were)"),
    "followed": ("follow followed", r"(?:mean|median|average) follow up|were followed"),
    "case-control": ("control controls", r"case control|matched (?:\w+ )?controls"),
    "cross-sectional": ("sectional", r"cross sectional"),
    "one case": (
        "report case old",
        r"we (?:report|present|describe) (?:a|the|0+|two|three) (?:\w+ )?(?:case|patient)|0 year old",
    ),
}
_COMPILED = [(name, frozenset(words.split()), re.compile(pattern)) for name, (words, pattern) in _CUES.items()]
_CUE_VALUE = 0.25  # about five times that of one n-gram
_TITLE_CUES = {
    "randomized": re.compile(r"(?<!non )\brandomized|\brct\b|double blind|placebo controlled"),
    "comparison": re.compile(r"\b(?:versus|vs|compar\w+|effects? of|efficacy)\b"),
    "baseline": re.compile(r"baseline|characteristics|\bdesign\b|protocol|recruitment|methods"),
    "association": re.compile(r"predict|associat|risk factor|relation|determinant|prognos|correlat"),
    "animals": re.compile(
        rf"\b(?:{_ANIMAL}|rat|mouse|murine|(?:animal|porcine|primate) model|in vitro(?! fert| mat)|ex vivo)\b"
    ),
}
_PEOPLE = frozenset(
    ["patients", "participants", "subjects", "women", "men", "children", "adults", "infants", "volunteers", "people"]
    + ["students", "individuals", "adolescents", "outpatients", "persons", "neonates", "mothers", "smokers", "patient"]
)
_CHANCE = frozenset(["random", "randomly", "randomized", "randomization", "blind", "blinded", "placebo", "rct"])
_FINDINGS = frozenset(["p", "ci", "significant", "significantly", "vs", "respectively", "similar", "difference"])


def design_features(document: Document) -> Features:
    """The n-grams, and the cues with their values."""
    title, body = plain_words(document.title), plain_words(document.abstract)
    present, heading, text = {*title, *body}, " ".join(title), " ".join(title + body)
    cues = [name for name, words, pattern in _COMPILED if not words.isdisjoint(present) and pattern.search(text)]
    cues += [f"title {name}" for name, pattern in _TITLE_CUES.items() if pattern.search(heading)]
    if present.isdisjoint(_PEOPLE):
        cues.append("no people")
    if present.isdisjoint(_CHANCE):
        cues.append("no word of chance")
    if present.isdisjoint(_FINDINGS):
        cues.append("no findings")
    if {"allocated", "blinded", "this trial"}.intersection(cues) and {"arms compared", "groups compared"}.intersection(
        cues
    ):
        cues.append("allocated and compared")
    grams = [*ngrams(title + body), *(f"title:{gram}" for gram in ngrams(title))]
    return grams, {f"cue:{cue}": _CUE_VALUE for cue in cues}


def is_systematic(cues: Collection[str]) -> bool:
    """Whether a review says both where it searched and how it chose its studies."""
    return "cue:searched" in cues and ("cue:selected studies" in cues or "cue:systematic" in cues)


def design_from_cues(cues: Collection[str]) -> Design | None:
    """Experiments on animals and plans for trials are worded like trials, so the model is not left to judge them."""
    if "cue:no people" in cues and ("cue:title animals" in cues or "cue:animals allocated" in cues):
        return "animal or laboratory study"
    if "cue:not yet enrolled" in cues and "cue:tested" not in cues:
        return "protocol"
    return None
