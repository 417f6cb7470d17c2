"""Running on many files: finding the inputs, and naming and writing the outputs."""
