"""stiction beside the programs that people would use instead. `make bench` runs it."""
