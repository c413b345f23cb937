"""Levels and entities, and the geometry that answers questions about ground and sight."""
