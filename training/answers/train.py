"""Answers ship no model: none that grades.py tries is fit to overrule SORT's rules."""


def main() -> None:
    print("Nothing to train: questions are answered by rules, on the models of the other areas.")
