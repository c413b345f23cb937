"""Dear PyGui parts that draw what they are given."""
