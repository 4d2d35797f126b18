"""The files that people have, read into samples."""
