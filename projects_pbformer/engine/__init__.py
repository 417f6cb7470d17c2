"""Training, evaluating, saving and exporting models."""
