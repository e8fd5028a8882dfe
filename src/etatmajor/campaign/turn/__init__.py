"""Resolving a turn, from its orders to its battle sheets. `resolution` runs the steps in order."""
