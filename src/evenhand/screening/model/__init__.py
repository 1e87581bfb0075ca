"""From blind text to a score: the encoders and the network."""
