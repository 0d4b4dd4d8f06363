"""The processor time to a given root-mean-square error."""
