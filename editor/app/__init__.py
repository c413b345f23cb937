"""The main loop, the assembly of the window, and the table of actions."""
