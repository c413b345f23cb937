"""What a game or a simulation did, as entries and as a file. `docs/recording-format.md` defines the file."""
