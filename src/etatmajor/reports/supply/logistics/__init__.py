"""Reports on spending and carrying supply."""
