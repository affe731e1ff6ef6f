"""Rebuild the shipped models from the data folder."""

from training.areas import run

if __name__ == "__main__":
    run("train", __doc__)
