"""Levels from other tools' files."""
