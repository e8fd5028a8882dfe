"""The searches behind a supply phase: paths, railways, HQs and dumps."""
