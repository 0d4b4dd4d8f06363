# make                builds build/stiction
# make demo           installs what is missing, builds, and prints the Coulomb oscillator's order table
# make test           installs what is missing, builds, and runs the tests
# make bench          the same, and times stiction beside its peers
# make bench-release  times stiction beside the last release, which it builds from git
# make bench-siconos  times pounding buildings beside Siconos
# make bench-cluster  times a second rank, checkpoints and merging
# make wheel          installs what is missing, and builds a Python wheel in build/dist
# make package        builds a Debian package in build/
# make gpu-counts     counts the instructions in a GPU's time loop, without a GPU
# make gpu-bundle     builds build/gpu-bundle, to carry to a machine with a GPU

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_OPTIONS ?=
RELEASE ?= 7b70e62

PACKAGES := g++ cmake libcli11-dev libeigen3-dev libfmt-dev libxxhash-dev nlohmann-json3-dev \
  libboost-dev libopenmpi-dev openmpi-bin gnuplot-nox
TEST_PACKAGES := libgtest-dev libgmock-dev libbenchmark-dev python3-jsonschema

CONFIGURE := cmake -S . -B $(BUILD) $(CMAKE_OPTIONS)
COMPILE := cmake --build $(BUILD) --parallel $(JOBS) --target

.PHONY: all demo test bench bench-release bench-siconos bench-cluster bench-programs python wheel package gpu-counts gpu-bundle development clean
.NOTPARALLEL:

all:
	$(CONFIGURE)
	$(COMPILE) stiction

demo:
	tools/install-packages $(PACKAGES)
	$(CONFIGURE)
	$(COMPILE) stiction
	$(BUILD)/stiction converge examples/coulomb-oscillator.json

development:
	tools/install-packages $(PACKAGES) $(TEST_PACKAGES)
	$(CONFIGURE) -DSTICTION_TESTS=ON -DSTICTION_BENCH=ON

test: development python
	$(COMPILE) test_programs
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure
	$(BUILD)/pytest/bin/python -B -m pytest --quiet -p no:cacheprovider tests/python

wheel:
	tools/install-packages $(PACKAGES) python3-dev
	$(CONFIGURE)
	JOBS=$(JOBS) tools/wheel $(BUILD)

# The wheel, installed beside what its tests need.
python: wheel
	tools/python-environment $(BUILD)/pytest tests/python/requirements.txt
	$(BUILD)/pytest/bin/python -m pip install --quiet --disable-pip-version-check --force-reinstall \
	  --no-deps $(BUILD)/dist/*.whl

bench-programs: development
	$(COMPILE) stiction stiction_bench

bench: bench-programs python
	tools/python-environment $(BUILD)/peers bench/peers/requirements.txt
	PYTHONPATH=bench $(BUILD)/peers/bin/python -m peers $(BUILD)/stiction
	PYTHONPATH=bench $(BUILD)/peers/bin/python -m peers.accuracy $(BUILD)/stiction
	PYTHONPATH=bench $(BUILD)/peers/bin/python -m peers.shot_noise $(BUILD)/stiction
	PYTHONPATH=bench $(BUILD)/peers/bin/python -m peers.seismic $(BUILD)/stiction
	$(BUILD)/bench/stiction_bench
	$(BUILD)/pytest/bin/python bench/python_calls.py
	$(MAKE) bench-siconos
	if git cat-file -e $(RELEASE); then $(MAKE) bench-release; fi

bench-release: all
	mkdir -p $(BUILD)/$(RELEASE)
	git archive $(RELEASE) | tar -x -C $(BUILD)/$(RELEASE)
	$(MAKE) -C $(BUILD)/$(RELEASE) BUILD=build CMAKE_OPTIONS=-DSTICTION_CUDA=OFF
	PYTHONPATH=bench python3 -m peers.release $(BUILD)/stiction $(BUILD)/$(RELEASE)/build/stiction

bench-siconos: all
	tools/install-packages libsiconos-kernel-dev libsiconos-numerics-dev
	PYTHONPATH=bench python3 -m peers.pounding $(BUILD)/stiction

bench-cluster: bench-programs
	$(BUILD)/bench/stiction_bench --benchmark_filter=^cluster_

package: all
	tools/install-packages dpkg-dev file
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

gpu-counts: all
	tools/python-environment $(BUILD)/nvdisasm tools/instructions-requirements.txt
	PYTHONPATH=bench $(BUILD)/nvdisasm/bin/python -m peers.instructions $(BUILD)/stiction

gpu-bundle: development
	$(COMPILE) gpu_bundle

clean:
	rm -rf $(BUILD)
