# The index of four oscillators from their absorption.
skyweave kk ../../tests/reference/lorentz_uniform.csv --n-inf 1.47986 --plot kk.pdf --force --quiet
