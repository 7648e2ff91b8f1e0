# Cores and memory (GB) for each tool, as rules for Total Perspective Vortex (TPV).
# input_size is the job's inputs in GB. Ids match with or without the Tool Shed's prefix.
# Each tool matches one rule, so the order does not matter.
tools:
  .*deepautoglioma_(evaluate_plan|covariates|report)(/|$):
    cores: 1
    mem: 4
  .*deepautoglioma_(prepare|differential|survival|pair|encode|cluster|discover|classify|drivers|enrich|predict)(/|$):
    cores: 2
    mem: 4 + 2 * input_size
  # Folds run side by side, one on each core.
  .*deepautoglioma_(evaluate|within)(/|$):
    cores: 4
    mem: 4 + 3 * input_size
  # A whole workflow in one job, with its folds.
  .*deepautoglioma_(classification|prognosis|discovery)(/|$):
    cores: 4
    mem: 4 + 3 * input_size
  # A part is usually one fold. After a grid search, merge refits the model.
  .*deepautoglioma_evaluate_(part|merge)(/|$):
    cores: 1
    mem: 4 + 2 * input_size
  .*deepautoglioma_simulate(/|$):
    cores: 1
    mem: 8
