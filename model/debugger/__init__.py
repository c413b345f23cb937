"""Answers about a result: what is wrong, why a point lost, and what would make it win."""
