"""Running a model on photos, without torch."""
