"""What a report says, apart from its layout: the first page, and tables in the reader's words."""
