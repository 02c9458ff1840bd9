import gc

# Every process works on batches of thousands of rows. At the default of 700, the collector would search them over
# and over for cycles that they do not have.
gc.set_threshold(100_000)
