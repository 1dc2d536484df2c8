"""Drawings of fields and positions."""
