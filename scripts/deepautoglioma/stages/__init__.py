"""One thin script per Galaxy tool: options in, files out.

A module that is named after a command has one entry point, `run(options, out)`, which
`cli.runner.execute` calls. The other modules hold what those stages need. Every `run` has this contract.

Parameters
----------
options : argparse.Namespace
    The command's options, as `commands` defines them, already checked and converted. Files are `Source`s.
out : pathlib.Path
    An existing folder. The stage writes there whatever is not part of its result, such as cohort.h5mu,
    model.zip or report.pdf.

Returns
-------
Result or None
    The stage's sentences, tables and figures, which the runner writes to `out`. None from `simulate` and
    `report`, and from `evaluate` when it only plans or runs a part.

Raises
------
InputError
    If the user's files or options are at fault.
"""
