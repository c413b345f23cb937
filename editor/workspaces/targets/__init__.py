"""The Targets workspace: whom to fight."""
