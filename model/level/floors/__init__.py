"""Levels whose floors lie above one another."""
