"""The recipe from which BioContainers builds the tools' image. Run this to write it afresh."""

from galaxy.tool_util.deps.mulled.util import CondaTarget, conda_build_target_str, v2_image_name
from galaxy.tool_util.loader import load_tool

from dev.layout import ROOT, TOOLS

RECIPE = ROOT / "admin" / "container.tsv"
IMAGE_BUILD = "0"


def required_packages() -> list[CondaTarget]:
    """The conda packages that every wrapper requires."""
    requirements = load_tool(TOOLS / "predict.xml").findall("requirements/requirement")
    return [CondaTarget(package.text, package.get("version")) for package in requirements]


def main() -> None:
    packages = required_packages()
    targets = ",".join(map(conda_build_target_str, packages))
    RECIPE.write_text(f"#targets\timage_build\n{targets}\t{IMAGE_BUILD}\n")
    print(f"Submit {RECIPE.relative_to(ROOT)} as combinations/{v2_image_name(packages)}-{IMAGE_BUILD}.tsv")


if __name__ == "__main__":
    main()
