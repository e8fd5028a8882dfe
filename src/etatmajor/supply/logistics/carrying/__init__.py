"""Moving supply by truck, wagon and rail (S19), and losing it to the enemy (S20)."""
