# The settings of Finn, Abbeel and Levine (2017). Their code sums the loss over the ways, so on our
# mean loss its inner rates are multiplied by the ways. It does not adapt norm parameters.

omniglot-5w1s:
  dataset: omniglot
  model: omniglot-cnn
  ways: 5
  shots: 1
  fast-lr: 2.0
  adaptation-steps: 1
  test-adaptation-steps: 3
  no-adapt: "*.normalize.*"
  meta-batch-size: 32
  meta-lr: 0.001
  iterations: 60000

omniglot-5w5s:
  dataset: omniglot
  model: omniglot-cnn
  ways: 5
  shots: 5
  fast-lr: 2.0
  adaptation-steps: 1
  test-adaptation-steps: 3
  no-adapt: "*.normalize.*"
  meta-batch-size: 32
  meta-lr: 0.001
  iterations: 60000

omniglot-20w1s:
  dataset: omniglot
  model: omniglot-cnn
  ways: 20
  shots: 1
  fast-lr: 2.0
  adaptation-steps: 5
  test-adaptation-steps: 5
  no-adapt: "*.normalize.*"
  meta-batch-size: 16
  meta-lr: 0.001
  iterations: 60000

omniglot-20w5s:
  dataset: omniglot
  model: omniglot-cnn
  ways: 20
  shots: 5
  fast-lr: 2.0
  adaptation-steps: 5
  test-adaptation-steps: 5
  no-adapt: "*.normalize.*"
  meta-batch-size: 16
  meta-lr: 0.001
  iterations: 60000

omniglot-fc-5w1s:
  dataset: omniglot
  model: omniglot-fc
  ways: 5
  shots: 1
  fast-lr: 2.0
  adaptation-steps: 1
  test-adaptation-steps: 3
  no-adapt: "*.normalize.*"
  meta-batch-size: 32
  meta-lr: 0.001
  iterations: 60000

omniglot-fc-5w5s:
  dataset: omniglot
  model: omniglot-fc
  ways: 5
  shots: 5
  fast-lr: 2.0
  adaptation-steps: 1
  test-adaptation-steps: 3
  no-adapt: "*.normalize.*"
  meta-batch-size: 32
  meta-lr: 0.001
  iterations: 60000

mini-imagenet-5w1s:
  dataset: mini-imagenet
  model: cnn4
  ways: 5
  shots: 1
  queries: 15
  test-queries: 1
  fast-lr: 0.05
  adaptation-steps: 5
  test-adaptation-steps: 10
  no-adapt: "*.normalize.*"
  meta-batch-size: 4
  meta-lr: 0.001
  clip-value: 10
  iterations: 60000

mini-imagenet-5w5s:
  dataset: mini-imagenet
  model: cnn4
  ways: 5
  shots: 5
  queries: 15
  test-queries: 5
  fast-lr: 0.05
  adaptation-steps: 5
  test-adaptation-steps: 10
  no-adapt: "*.normalize.*"
  meta-batch-size: 2
  meta-lr: 0.001
  clip-value: 10
  iterations: 60000

sinusoid:
  dataset: sinusoid
  shots: 10
  test-shots: 5
  fast-lr: 0.01
  adaptation-steps: 1
  test-adaptation-steps: 10
  meta-batch-size: 25
  meta-lr: 0.001
  iterations: 70000

# The same experiments as the authors' code runs them. docs/configuration.md has the differences.

paper-sinusoid:
  dataset: sinusoid
  shots: 10
  test-shots: 5
  fast-lr: 0.001
  adaptation-steps: 1
  test-adaptation-steps: 10
  meta-batch-size: 25
  meta-lr: 0.001
  iterations: 70000

paper-omniglot-5w1s:
  dataset: omniglot
  resize: nearest
  model: omniglot-cnn
  no-norm-scale: true
  ways: 5
  shots: 1
  fast-lr: 2.0
  adaptation-steps: 1
  test-adaptation-steps: 3
  no-adapt: "*.normalize.*"
  meta-batch-size: 32
  meta-lr: 0.001
  iterations: 60000

paper-omniglot-5w5s:
  dataset: omniglot
  resize: nearest
  model: omniglot-cnn
  no-norm-scale: true
  ways: 5
  shots: 5
  fast-lr: 2.0
  adaptation-steps: 1
  test-adaptation-steps: 3
  no-adapt: "*.normalize.*"
  meta-batch-size: 32
  meta-lr: 0.001
  iterations: 60000

paper-omniglot-20w1s:
  dataset: omniglot
  resize: nearest
  model: omniglot-cnn
  no-norm-scale: true
  ways: 20
  shots: 1
  fast-lr: 2.0
  adaptation-steps: 5
  test-adaptation-steps: 5
  no-adapt: "*.normalize.*"
  meta-batch-size: 16
  meta-lr: 0.001
  iterations: 60000

paper-omniglot-20w5s:
  dataset: omniglot
  resize: nearest
  model: omniglot-cnn
  no-norm-scale: true
  ways: 20
  shots: 5
  fast-lr: 2.0
  adaptation-steps: 5
  test-adaptation-steps: 5
  no-adapt: "*.normalize.*"
  meta-batch-size: 16
  meta-lr: 0.001
  iterations: 60000

# The code clips at 10 a loss that is summed over 75 queries and divided by the shots.

paper-mini-imagenet-5w1s:
  dataset: mini-imagenet
  model: cnn4
  no-norm-scale: true
  ways: 5
  shots: 1
  queries: 15
  test-queries: 1
  fast-lr: 0.05
  adaptation-steps: 5
  test-adaptation-steps: 10
  no-adapt: "*.normalize.*"
  meta-batch-size: 4
  meta-lr: 0.001
  clip-value: 0.1333333333
  iterations: 60000

paper-mini-imagenet-5w5s:
  dataset: mini-imagenet
  model: cnn4
  no-norm-scale: true
  ways: 5
  shots: 5
  queries: 15
  test-queries: 5
  fast-lr: 0.05
  adaptation-steps: 5
  test-adaptation-steps: 10
  no-adapt: "*.normalize.*"
  meta-batch-size: 4
  meta-lr: 0.001
  clip-value: 0.6666666667
  iterations: 60000

# Its 2D navigation, trained as the authors' code does it; the paper's text gives the inner rate as 0.1.
# One value is not theirs: they take further test steps at half the rate, where ours overshoot.

paper-navigation:
  env: navigation
  algorithm: maml-trpo
  width: 100
  shots: 20
  test-shots: 40
  test-queries: 40
  fast-lr: 0.5
  adaptation-steps: 1
  test-adaptation-steps: 3
  later-rate: 0.2
  meta-batch-size: 40
  iterations: 100

# Three later papers' 5-way 1-shot on Omniglot, again from their authors' code.

paper-maml++:
  dataset: omniglot
  resize: nearest
  model: cnn4
  width: 64
  algorithm: maml++
  ways: 5
  shots: 1
  fast-lr: 0.1
  adaptation-steps: 5
  multi-step-share: 0.1
  first-order-share: 0
  same-step-norms: true
  meta-batch-size: 8
  meta-lr: 0.001
  schedule: cosine
  min-lr: 0.00001
  iterations: 50000

paper-reptile:
  dataset: omniglot
  resize: nearest
  model: reptile-cnn
  algorithm: reptile
  ways: 5
  shots: 1
  train-queries: 9
  inner-optimizer: adam
  inner-momentum: 0
  fast-lr: 0.001
  adaptation-steps: 5
  test-adaptation-steps: 50
  inner-batch: 10
  reshuffle: true
  carry-state: true
  meta-batch-size: 5
  optimizer: sgd
  meta-lr: 1.0
  schedule: linear
  iterations: 100000

paper-protonet:
  dataset: omniglot
  split-scheme: vinyals
  resize: nearest
  model: cnn4
  width: 64
  algorithm: protonet
  ways: 5
  shots: 1
  queries: 15
  train-ways: 60
  train-queries: 5
  meta-batch-size: 1
  meta-lr: 0.001
  schedule: step
  decay-every: 2000
  lr-decay: 0.5
  iterations: 20000

# Our own recipes, chosen on validation tasks. See docs/results.md.

omniglot-best:
  dataset: omniglot
  model: cnn4
  algorithm: meta-curvature
  ways: 5
  shots: 1
  fast-lr: 0.4
  test-adaptation-steps: 3
  meta-batch-size: 16
  meta-lr: 0.004
  schedule: cosine
  iterations: 6000

# To try other settings, validate them with --split-scheme lake --valid-every 500.
omniglot-stage1:
  dataset: omniglot
  split-scheme: lake-all
  resize: ink
  image-size: 32
  augment: warp
  model: cnn5
  algorithm: cosface
  symmetries: 8
  ways: 20
  shots: 1
  queries: 5
  train-ways: 64
  train-queries: 1
  optimizer: adamw
  meta-lr: 0.01
  weight-decay: 0.05
  warmup-steps: 100
  iterations: 8000
  valid-every: 0

# Give it a run of the first stage as --init. The result is builtin:omniglot.
omniglot-stage2:
  dataset: omniglot
  split-scheme: lake-all
  resize: ink
  image-size: 32
  augment: warp
  model: cnn5
  statistics: fixed
  algorithm: meta-baseline
  pretrain-share: 0
  ways: 20
  shots: 1
  queries: 5
  train-within-parent: true
  train-ways: 14..32
  train-queries: 2
  optimizer: adamw
  meta-lr: 0.0005
  weight-decay: 0.05
  warmup-steps: 20
  iterations: 500
  valid-every: 0

cifar-fs-stage1:
  dataset: cifar-fs
  augment: [crop, flip, jitter]
  pixel-mean: 0.5
  pixel-std: 0.25
  model: cnn4
  widening: 2
  algorithm: pretrain
  ways: 5
  shots: 1
  queries: 15
  train-ways: 64
  train-queries: 1
  optimizer: adamw
  meta-lr: 0.005
  weight-decay: 0.1
  warmup-steps: 100
  iterations: 6000
  valid-every: 1000

# Give it a run of the first stage as --init.
cifar-fs-stage2:
  dataset: cifar-fs
  augment: [crop, flip, jitter]
  pixel-mean: 0.5
  pixel-std: 0.25
  model: cnn4
  widening: 2
  algorithm: meta-baseline
  pretrain-share: 0
  ways: 5
  shots: 1
  queries: 15
  train-ways: 10
  train-queries: 5
  meta-lr: 0.0006
  warmup-steps: 20
  iterations: 1500
  valid-every: 500

sinusoid-best:
  dataset: sinusoid
  width: 64
  shots: 5
  queries: 20
  test-queries: 10
  fast-lr: 0.004
  adaptation-steps: 10
  meta-batch-size: 16
  meta-lr: 0.01
  warmup-steps: 200
  clip-norm: 5
  schedule: cosine
  iterations: 6000
