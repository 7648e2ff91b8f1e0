"""The recipe of the ready models: training, held-out scores and cards."""
