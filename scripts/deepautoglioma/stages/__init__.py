"""One thin script per Galaxy tool: options in, files out."""
