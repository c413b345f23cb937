"""Looking at a recording in any workspace, and asking what a change would have done."""
