REFERENCES: "none"
DATA:
  - type: tabulated n
    data: |
        1.0 1.5
        3.0 1.4
  - type: tabulated k
    data: |
        1.5 0.01
        2.5 0.02
