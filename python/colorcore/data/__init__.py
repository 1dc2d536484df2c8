"""Training data: self-play, its shards, and the `Dataset` that serves them."""
