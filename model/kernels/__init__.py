"""The compiled loops. Each takes plain arrays and releases the GIL."""
