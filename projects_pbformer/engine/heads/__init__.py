"""Learning to read: small heads on the recogniser's frozen trunk, and the router among them."""
