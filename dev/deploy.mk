# Packaging, and the slow tests of installing and of clusters. See docs/administration.md.
DEPLOY := .venv-galaxy/.deploy-installed
PULSAR := .venv-pulsar/.installed
CONDA := .galaxy/conda/bin/conda
PYTEST := .venv-galaxy/bin/python -m pytest -v --disable-plugin-autoload -o filterwarnings= --durations=0 $(ARGS)
# What the tests mount is theirs alone, and every process that they start ends with them.
ISOLATED := unshare --mount --pid --fork --kill-child --mount-proc
# Slurm listens on every address, so its network has loopback only. Its name look-ups need a second address.
OFFLINE := $(ISOLATED) --net sh -c 'ip link set lo up && ip address add 127.0.0.2/8 dev lo && exec "$$@"' sh

.PHONY: shed-package container-recipe shed-test container-test wheel-test slurm-test pulsar-test

shed-package: $(GALAXY) $(FIXTURES) ## the Tool Shed package and its workflows, in build/shed (OWNER=NAME)
	@.venv-galaxy/bin/python -m dev.deploy.package $(OWNER:%=--owner %) $(SHED:%=--shed %)

container-recipe: $(GALAXY) ## write admin/container.tsv from the wrappers' requirements
	@.venv-galaxy/bin/python -m dev.deploy.container

container-test: $(GALAXY) $(FIXTURES) ## run the package in a root folder built from that recipe (root)
	$(ISOLATED) $(PYTEST) dev/deploy/test_container.py

shed-test: $(DEPLOY) $(FIXTURES) $(CONDA) ## install from a local Tool Shed with conda, run the workflows (root)
	$(ISOLATED) $(PYTEST) dev/deploy/test_shed.py

wheel-test: $(GALAXY) ## install a wheel and a git URL outside the checkout, and run them
	$(PYTEST) dev/deploy/test_wheel.py

slurm-test: $(PRODUCT) $(DEPLOY) ## fan an evaluation out on a one-node Slurm (root)
	$(OFFLINE) $(PYTEST) dev/deploy/test_cluster.py -k slurm

pulsar-test: $(PRODUCT) $(DEPLOY) $(PULSAR) ## fan an evaluation out on Pulsar, with no shared files (root)
	$(OFFLINE) $(PYTEST) dev/deploy/test_cluster.py -k pulsar

$(DEPLOY): dev/deploy/requirements.txt $(GALAXY)
	$(INSTALL) .venv-galaxy -r $< --override dev/overrides-galaxy.txt
	@touch $@

# Pulsar's server and Galaxy's client for it are two releases of one Python package.
$(PULSAR): dev/deploy/requirements-pulsar.txt | $(UV)
	$(PYTHON) -m venv .venv-pulsar
	$(INSTALL) .venv-pulsar -r $<
	@touch $@

$(CONDA):
	micromamba create --yes --quiet --override-channels --channel conda-forge --prefix $(CURDIR)/.galaxy/conda conda
