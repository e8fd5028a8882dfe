"""The supply rules."""
