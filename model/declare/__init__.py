"""Declarations: one definition yields a thing's validation, JSON form, inspector and reference."""
