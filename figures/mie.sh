# A drop of water.
skyweave mie --n 1.33 --size-parameter 30 --plot mie.pdf --force --quiet
