# Each target first sets up all that it needs: system packages on Debian and Ubuntu, and the rest in .venv.

BIN := .venv/bin
PYTHON ?= $(if $(wildcard $(BIN)/pip),$(BIN)/python,python3)
BENCHMARKS ?= peers scaling graphs ik loading world feet takes matching audit stack reach face gaze bml actions espresso crowds \
	fuzz random_graphs limits endurance
WINDOW_BENCHMARKS ?= editor playing
FOR ?= $(BIN)/python

# What Qt's libraries and its X11 plug-in link to, less what these bring in themselves.
QT_PACKAGES := libdbus-1-3 libfontconfig1 libglib2.0-0 libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 \
	libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0 \
	libgssapi-krb5-2
GL_PACKAGES := libegl1 libgl1 libgl1-mesa-dri
SYSTEM_PACKAGES := $(QT_PACKAGES) $(GL_PACKAGES) fonts-dejavu-core libportaudio2 xauth xdotool xvfb \
	$(shell $(PYTHON) -c 'import ensurepip' 2>/dev/null || echo python3-venv)

# Installs those of the packages $(1) that are missing. A package counts as there if an installed one provides it, and
# apt follows the same link, which covers the t64 names of Ubuntu 24.04 and Debian 13.
define install_packages
	@command -v apt-get >/dev/null || exit 0; \
	present=$$(dpkg-query -W -f '$${db:Status-Status} $${Package} $${Provides}\n' | grep '^installed ' | tr ' ,' '\n\n'); \
	missing=$$(for package in $(1); do echo "$$present" | grep -qxF $$package || printf '%s ' $$package; done); \
	[ -n "$$missing" ] || exit 0; \
	echo "Installing system packages: $$missing"; \
	[ "$$(id -u)" = 0 ] && as_root= || as_root=sudo; \
	$$as_root apt-get update -qq; \
	$$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $$missing
endef

.PHONY: run test test-install benchmark generated system-packages node python-version
.NOTPARALLEL:

run: .venv/installed
ifeq ($(shell uname)$(DISPLAY)$(WAYLAND_DISPLAY),Linux)
	@echo "There is no display, so the editor will run on a virtual one."
	@mkdir -p out
	$(BIN)/kinetree --screenshot out/editor.png
	$(BIN)/kinetree render builtin:humanoid --set speed=1.4 --seconds 3 --size 640x400 -o out/walk.gif
	@echo "A screenshot of the editor is in $(CURDIR)/out/editor.png, and an animation in $(CURDIR)/out/walk.gif"
else
	$(BIN)/kinetree
endif

# Compiles every kernel, from the first on or, given -1, from the last.
warm = $(BIN)/python -c 'from graph_core.jobs.warming import tasks; [task() for _, task in list(tasks())[::$(1)]]'

# Kernels check no bounds, except here. They are compiled beside the linters, or each worker would do it.
test: export NUMBA_BOUNDSCHECK = 1
test: export OMP_NUM_THREADS = 1
test: export PYTHONDONTWRITEBYTECODE =
test: .venv/installed node
	$(call warm,1) & \
	$(BIN)/ruff check && $(BIN)/ruff format --check && $(BIN)/mypy && $(BIN)/lint-imports && $(call warm,-1); \
	linted=$$?; wait $$! && exit $$linted
	env -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

test-install: .venv/installed
	$(BIN)/python -m tests.install.verify --python $$(command -v $(FOR))

benchmark: .venv/installed node
	$(BIN)/python -m pip install --quiet -c constraints.txt bvhio
	cd benchmarks && npm install --silent --no-package-lock --no-audit --no-fund
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done
	for name in $(WINDOW_BENCHMARKS); do xvfb-run -a $(BIN)/python -m benchmarks.$$name || exit; done

generated: .venv/installed
	$(BIN)/python -m graph_core.schemas
	$(BIN)/python docs/write_node_reference.py

.venv/installed: pyproject.toml constraints.txt | python-version system-packages
	[ -x $(BIN)/pip ] || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check -c constraints.txt -e '.[test]'
	touch $@

system-packages:
	$(call install_packages,$(SYSTEM_PACKAGES))

# The tests check exports with Khronos's validator and three.js, and the benchmark times three.js.
node:
	$(call install_packages,$(shell command -v npm >/dev/null || echo nodejs npm))

# A machine with no Python at all gets its distribution's, which pip then checks.
python-version:
	@! command -v $(PYTHON) >/dev/null || $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Kinetree needs Python 3.11 or newer, but $(PYTHON) is $$($(PYTHON) -V 2>&1)." \
			"Install a newer one and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
