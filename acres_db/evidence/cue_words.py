"""The words in which findings are stated, by kind."""

import re
from functools import lru_cache

_KINDS = {
    "up": r"higher|highest|greater|greatest|more|longer|longest|larger|increas\w+|rose|rise|elevat\w+"
    r"|prolong\w+|enhanc\w+|rais\w+|gain\w*|excess|augment\w*|twice|doubled|stronger|heavier|deeper|promot\w+",
    "down": r"lower\w*|lowest|less|lesser|least|fewer|shorte\w+|smaller|reduc\w+|decreas\w+|declin\w+|fell|fall|drop\w*"
    r"|attenuat\w+|prevent\w*|suppress\w+|diminish\w+|inhibit(?:ed|s)|lost|alleviat\w+|reliev\w+|protect\w+|blunt\w+"
    r"|depressed",
    "better": r"better|best|improv\w+|superior|favou?r\w*|benefi\w+|effective|efficacious|outperform\w+",
    "worse": r"worse\w*|inferior|poorer|impair\w+|deteriorat\w+",
    "sooner": r"faster|earlier|quicker|sooner|rapid\w*",
    "same": r"similar\w*|comparabl\w+|equivalen\w+|equal\w*|same|identical|unchanged|unaffected|noninferior\w*|ns"
    r"|nonsignificant\w*|insignificant\w*|trend\w*|tend\w+|borderline",
    "not": r"no|not|neither|nor|none|without|fail\w*|non|cannot|unlikely|lack\w*|ineffective",
    "significant": r"significan\w+",
    "<p-low>": "<p-low>",
    "<p-high>": "<p-high>",
}
_KIND = re.compile("|".join(f"({pattern})" for pattern in _KINDS.values()))
_KIND_NAMES = list(_KINDS)


@lru_cache(maxsize=50_000)
def kind_of(word: str) -> str | None:
    found = _KIND.fullmatch(word)
    return _KIND_NAMES[found.lastindex - 1] if found and found.lastindex else None
