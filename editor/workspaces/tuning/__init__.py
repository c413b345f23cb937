"""Tuning by example in the editor: expectations, fits and sweeps."""
