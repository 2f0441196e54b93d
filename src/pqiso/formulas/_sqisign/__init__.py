"""The formulas that only SQIsign needs. They are not in the catalogue: its vectors test them."""
