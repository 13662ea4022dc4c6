"""Types shared by every layer. Nothing here reads or writes a file."""
