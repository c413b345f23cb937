"""What to do: a winner-take-all network and its training, and a utility table to set beside it."""
