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

# Not the paper's: the recipe that validated best within an hour on two cores. See docs/results.md.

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
