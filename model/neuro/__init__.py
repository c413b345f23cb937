"""Controllers, which choose an action: a winner-take-all network with its training, and a utility table."""
