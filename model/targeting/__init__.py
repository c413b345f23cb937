"""Whom to fight: perception, and utility selection on the same tests as queries."""
