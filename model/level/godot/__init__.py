"""Godot's scenes and resources, and the solids in them. Scripts are never run."""
