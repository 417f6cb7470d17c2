"""Signs in photos: their designs, their places and their paint."""
