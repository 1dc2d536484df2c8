"""The game itself: values, boards, games, views and batches, as thin layers over the core."""
