"""Print every accuracy figure of the shipped models."""

from training.areas import run

if __name__ == "__main__":
    run("evaluate", __doc__)
