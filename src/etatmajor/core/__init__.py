"""What the three games share: dice, rulings, messages and errors."""
