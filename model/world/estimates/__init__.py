"""Answers to a world's optional questions that are built from its four basic ones. docs/porting.md specifies them."""
