"""The time and memory that the largest inputs take, and how those grow with size."""
