"""Scenarios played in fixed ticks, and what can be read from their history."""
