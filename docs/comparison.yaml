# Every method at an equal budget: 200 iterations of 120 images. See algorithms.md.
dataset: omniglot
model: cnn4
ways: 5
shots: 1
queries: 5
train-queries: 5
meta-batch-size: 4
iterations: 200
valid-every: 0
test-tasks: 300
runs-dir: runs/comparison
grid:
  seed: [1, 2, 3]
methods:
  maml:
  fomaml:
  anil:
  boil:
  meta-sgd:
  meta-curvature:
  kfo:
  maml++:
  reptile:
  imaml:
  cavia:
  proto-maml:
  unicorn:
  relation:
  metaoptnet:
  # These usually train with more ways, so they get one task of 20 classes for four of 5.
  protonet: {train-ways: 20, meta-batch-size: 1}
  matching: {train-ways: 20, meta-batch-size: 1}
  r2d2: {train-ways: 20, meta-batch-size: 1}
  pretrain: {train-ways: 20, meta-batch-size: 1}
  baseline++: {train-ways: 20, meta-batch-size: 1}
  meta-baseline: {train-ways: 20, meta-batch-size: 1}
  cosface: {train-ways: 20, meta-batch-size: 1}
