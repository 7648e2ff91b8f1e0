from dev.layout import WORKFLOWS
from dev.workflows.definitions import ALL

for workflow in ALL:
    (WORKFLOWS / workflow.folder / f"{workflow.folder}.ga").write_text(workflow.render())
