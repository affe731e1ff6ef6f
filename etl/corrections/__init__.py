"""Reviewers' corrections: checking them, storing them, and keeping them tied to their words."""
