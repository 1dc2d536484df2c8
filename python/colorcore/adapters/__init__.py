"""Campos in OpenSpiel, PettingZoo and Gymnasium. Each module needs the extra of its name."""

__all__: list[str] = []
