"""What people wait for, by today's code and by release 1.0.0's."""
