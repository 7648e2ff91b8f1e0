"""Running the suite in a real, local Galaxy. These modules run in .venv-galaxy, apart from the product."""
