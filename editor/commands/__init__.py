"""What menus, keys and buttons do, where several workspaces share it."""
