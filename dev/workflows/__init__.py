"""The source of workflows/*/*.ga. After changing it, or a wrapper's form, run `make workflows`."""
