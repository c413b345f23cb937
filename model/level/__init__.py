"""navscope's own kind of world: shapes and navgraphs, as they are stored and as they are baked."""
