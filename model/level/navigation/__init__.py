"""Where agents can stand and walk."""
