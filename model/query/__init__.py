"""The query language and its five stages: generate, project, filter, score, pick."""
