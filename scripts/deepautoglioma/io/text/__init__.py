"""From a user's file to rows of cells, and tables out."""
