"""Score the models that appraise an article."""

from training.appraisal import design, direction, polarity, sentences, summaries


def main() -> None:
    for model in (design, sentences, summaries, direction, polarity):
        model.evaluate()


if __name__ == "__main__":
    main()
