"""Rules and a world in, decisions out: the agent loop, and the `Runtime` through which a game calls it."""
