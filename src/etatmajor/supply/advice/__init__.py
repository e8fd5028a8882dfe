"""Why a unit is or is not fed, and what would change that."""
