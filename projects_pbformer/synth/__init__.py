"""Pictures of curved text, with exact labels."""
