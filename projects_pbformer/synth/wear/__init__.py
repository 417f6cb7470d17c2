"""What cameras and scanners do to a picture."""
