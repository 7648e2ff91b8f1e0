"""What lies behind the subtypes: clinical variables, driver genes and gene sets."""
