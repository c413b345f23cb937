"""Behaviours, and the config that holds them with the queries, selectors and controllers."""
