"""A folder for each feature, which registers its own tabs, actions, tools, forms and state."""
