"""Spending and carrying supply (S18 to S21)."""
