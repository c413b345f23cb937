"""Looking at a recording, and making its decisions again."""
