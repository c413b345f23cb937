"""The Queries workspace: where to go."""
