# Refractivity and dispersion at a mountain site.
skyweave air --temperature-c 10 --pressure-hpa 750 --humidity-percent 30 \
    --band-um 0.35,1.7 --plot air.pdf --force --quiet
