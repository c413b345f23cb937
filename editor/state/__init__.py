"""What the editor holds. Each owner is read freely, and changed only through its own methods."""
