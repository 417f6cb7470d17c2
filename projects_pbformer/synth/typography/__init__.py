"""From fonts to ink: shaping a word, setting a line, bending it and filling it."""
