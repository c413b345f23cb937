"""The Behaviours workspace: a whole agent at a glance."""
