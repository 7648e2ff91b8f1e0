import numpy as np
import pandas as pd
from scipy.special import ndtr

from deepautoglioma.stats.cox import fit_cox


def cox_screen(matrix, time, event, rows=None):  # type: ignore[no-untyped-def]
    values = np.asarray(matrix)
    values = values if rows is None else values[rows]
    time, event = np.asarray(time), np.asarray(event)
    found = np.full((values.shape[1], 2), np.nan)
    for j, x in enumerate(values.T):
        known = ~np.isnan(x)
        if known.any() and np.ptp(x[known]) > 0:
            fit = fit_cox(x[known, None], time[known], event[known])
            found[j] = fit.coef[0], np.sqrt(fit.covariance[0, 0])
    z = found[:, 0] / found[:, 1]
    status = np.where(np.isnan(z), "constant", "ok")
    return pd.DataFrame(
        {"coef": found[:, 0], "se": found[:, 1], "z": z, "p": 2 * ndtr(-abs(z)), "status": status}
    )
