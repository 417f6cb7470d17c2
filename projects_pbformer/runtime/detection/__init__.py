"""From an image to its lines and words: views, proposals, the tracer, and suppression."""
