"""The contract between the rules and any world: its questions, and the entities in it."""
