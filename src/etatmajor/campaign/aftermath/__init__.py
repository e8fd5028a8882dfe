"""From a battle's sheet to its result. `settlement` applies that result."""
