"""Clinical tables: labels, survival and covariates."""
