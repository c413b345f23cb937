"""Heatmaps as pixels and marks, the same for the canvas and for PNG files."""
