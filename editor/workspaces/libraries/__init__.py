"""One AI for many levels: the other levels at a glance, finding uses, and comparing files."""
