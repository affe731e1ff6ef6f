"""Train the models that appraise an article. Summaries and findings use the sentence classes, so those come first."""

from training.appraisal import design, direction, polarity, sentences, summaries


def main() -> None:
    for model in (design, sentences, summaries, direction, polarity):
        model.train()


if __name__ == "__main__":
    main()
