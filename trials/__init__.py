"""Load and faults, on a real server over loopback. See docs/performance.md."""
