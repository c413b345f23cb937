"""The application: command line, main loop, actions, tools and panels."""
