"""Guided lessons inside the editor."""
