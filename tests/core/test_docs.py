import re
import runpy
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def test_generated_pages_are_current():
    pages = runpy.run_path(str(CHECKOUT / "docs" / "generate.py"))["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text] == [], (
        "run make docs"
    )


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = re.search(r"```python\n(.*?)```", (CHECKOUT / "docs" / "python.md").read_text(encoding="utf-8"), re.S)
    names = {}
    exec(example[1], names)
    assert names["ranking"].iloc[0][["treatment", "nnt"]].tolist() == ["spironolactone", 9]
