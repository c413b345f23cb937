"""The project file, its edits and their undo history."""
