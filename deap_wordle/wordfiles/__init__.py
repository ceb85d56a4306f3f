"""Reading a user's word list."""
