"""Godot scenes as levels. Their files and their 3D solids are read in `level/godot`, since a model may be a scene."""
