"""The Neurocontroller workspace: what to do."""
