"""What rendered text says, and in which font."""
