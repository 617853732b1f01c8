# The default adaptive-optics run.
skyweave ao --plot demo.pdf --force --quiet
