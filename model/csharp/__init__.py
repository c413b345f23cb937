"""What a C# game is given besides its config: the runtime's sources, and constants for the config's names."""
