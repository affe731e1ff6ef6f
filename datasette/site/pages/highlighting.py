"""Mark up an abstract. Its text is always escaped."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from markupsafe import Markup, escape

KINDS = ("label", "figure", "group", "condition", "outcome")  # where marks overlap, the earlier kind shows

Mark = tuple[int, int, str]
Extent = tuple[int, int]


def passages(extents: Iterable[Extent]) -> list[Extent]:
    """The stretches that results quote, with those that overlap made one."""
    merged: list[Extent] = []
    for start, end in sorted(extents):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def highlighted(text: str, marks: Iterable[Mark], anchored: Sequence[Extent] = ()) -> Markup:
    """Each of the `anchored` passages becomes a link target, named by where it starts."""
    kinds: list[str | None] = [None] * len(text)
    for start, end, kind in sorted(marks, key=lambda mark: -KINDS.index(mark[2])):
        if 0 <= start < end <= len(text):
            kinds[start:end] = [kind] * (end - start)
    anchored = [(start, end) for start, end in anchored if start < end <= len(text)]
    starts, ends = {start for start, _ in anchored}, {end for _, end in anchored}
    changes = {at for at in range(1, len(text)) if kinds[at] != kinds[at - 1]}
    html = []
    for start, end in pairwise(sorted({0, len(text)} | starts | ends | changes)):
        if start in starts:
            html.append(f'<span class="passage" id="at-{start}" tabindex="-1">')
        words = str(escape(text[start:end])).replace("\n", '<span class="break">\n</span>')
        if kinds[start] == "label":
            html.append(f"<b>{words}</b>")
        else:
            html.append(f'<mark class="{kinds[start]}">{words}</mark>' if kinds[start] else words)
        if end in ends:
            html.append("</span>")
    return Markup("".join(html))
