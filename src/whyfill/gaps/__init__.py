"""Why cells are missing, which of them to leave, and the user's own rules."""
