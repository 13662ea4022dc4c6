"""The user's files: finding them, what they are, and which samples they belong to."""
