"""What the timeline and the other views read, whether it comes from a simulation or from a recording."""
