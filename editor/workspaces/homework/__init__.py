"""Exercises: the task above the canvas, and marking a class."""
