"""Learning a :class:`CharacterModel` from part centres, and from text with only its labels."""
