"""The application: command line, main loop, actions, tools and panels."""

VERSION = "0.2.0"
