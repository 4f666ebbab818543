"""Prints what PyTorch computes for BlockTable.java: python pytorch_blocks.py > pytorch-blocks.properties"""

import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as f

torch.set_default_dtype(torch.float64)

EXAMPLES = 4
VECTOR, LINE, PLANE, CUBE = (4,), (4, 5), (4, 5, 4), (2, 3, 4, 3)


def wave(phase: int, *shape: int) -> Tensor:
    values = torch.arange(math.prod(shape)).double().square().mul(0.37).add(phase).sin() / 2
    return values.view(shape).float().double()


class Weights:
    """Hands out parameters in DJL's order, and makes each when it is first asked for."""

    def __init__(self, values: list[Tensor]) -> None:
        self.values = values
        self.used = 0

    def __call__(self, *shape: int, frozen: bool = False) -> Tensor:
        if self.used == len(self.values):
            self.values.append(wave(self.used + 1, *shape).requires_grad_(not frozen))
        self.used += 1
        return self.values[self.used - 1]


Layer = Callable[[Tensor, Weights], Tensor]


def linear(x: Tensor, w: Weights, units: int) -> Tensor:
    return f.linear(x, w(units, x.size(-1)), w(units))


def show(name: str, shape: tuple[int, ...], layer: Layer, tokens: bool = False) -> None:
    """Prints the query loss after one step, then each parameter's meta-gradient along a wave."""

    def loss(values: list[Tensor], phase: int) -> Tensor:
        w, x = Weights(values), wave(phase, EXAMPLES, *shape)
        y = layer(x.add(0.5).mul(4).long() if tokens else linear(x, w, shape[-1]), w)
        return f.mse_loss(y, wave(phase + 1, *y.shape))

    start: list[Tensor] = []
    support = loss(start, 100)
    learned = [v for v in start if v.requires_grad]
    steps = iter(torch.autograd.grad(support, learned, create_graph=True))
    query = loss([v - 0.3 * next(steps) if v.requires_grad else v for v in start], 200)
    along = [(g * wave(300, *g.shape)).sum() for g in torch.autograd.grad(query, learned)]
    print(f"{name}={' '.join(f'{v.item():.9g}' for v in [query, *along])}")


def plain(name: str, shape: tuple[int, ...], function: Callable[[Tensor], Tensor]) -> None:
    show(name, shape, lambda x, w: function(x))


def top_softmax(x: Tensor, axis: int, k: int) -> Tensor:
    """DJL's SparseMax is a softmax over the k largest, and not Martins and Astudillo's projection."""
    return x.masked_fill(x < x.topk(k, axis).values.amin(axis, True), -math.inf).softmax(axis)


def norm(x: Tensor, w: Weights, axis: int = 1, scale: bool = True, center: bool = True, eps: float = 1e-5) -> Tensor:
    gamma, beta = w(x.size(axis), frozen=not scale), w(x.size(axis), frozen=not center)
    return f.batch_norm(x.transpose(1, axis), None, None, gamma, beta, True, eps=eps).transpose(1, axis)


def stored_norm(x: Tensor, w: Weights) -> Tensor:
    return f.batch_norm(x, torch.full([4], 0.5), torch.full([4], 2.0), w(4, frozen=True), w(4, frozen=True))


def transposed(x: Tensor, w: Weights) -> Tensor:
    """DJL's kernel is [filter, channel of its group, ...], so each group's is turned round."""
    groups = zip(x.chunk(2, 1), w(6, 2, 2, 3).chunk(2))
    return torch.cat(
        [f.conv_transpose2d(z, k.transpose(0, 1), None, (2, 1), (1, 0), (1, 0), 1, (1, 2)) for z, k in groups], 1
    )


def recurrent(module: torch.nn.RNNBase) -> Layer:
    def layer(x: Tensor, w: Weights) -> Tensor:
        # DJL orders them by layer, then weights before biases, then by direction.
        shapes = {name: value.shape for name, value in module.named_parameters()}
        names = [
            f"{kind}_{source}_l{level}{direction}"
            for level in range(module.num_layers)
            for kind in ("weight", "bias")
            for direction in ("", "_reverse")
            for source in ("ih", "hh")
        ]
        return torch.func.functional_call(module, {n: w(*shapes[n]) for n in names if n in shapes}, x)[0]

    return layer


def attention(x: Tensor, w: Weights) -> Tensor:
    key, query, value = (linear(x, w, 4).unflatten(2, (2, 2)).transpose(1, 2) for _ in range(3))
    shares = (query @ key.mT / math.sqrt(2)).softmax(-1)
    return linear((shares @ value).transpose(1, 2).flatten(2), w, 4)


def feed_forward(x: Tensor, w: Weights) -> Tensor:
    return linear(linear(x, w, 3).tanh(), w, 4)


def encoder(x: Tensor, w: Weights) -> Tensor:
    """DJL adds the block's input in both places, and normalises by batch."""
    return norm(x + feed_forward(norm(x + attention(x, w), w, 2), w), w, 2)


def trace(x: Tensor, w: Weights) -> Tensor:
    first = linear(x, w, 4)
    return first * first.tanh()


print(f"# Written by pytorch_blocks.py with PyTorch {torch.__version__}.")
show("SequentialBlock", VECTOR, trace)
show("ParallelBlock", VECTOR, lambda x, w: linear(x, w, 4) * x.tanh())
plain("LambdaBlock", VECTOR, torch.sin)
plain("identityBlock", VECTOR, lambda x: x)
plain("batchFlattenBlock", PLANE, lambda x: x.flatten(1))
plain("onesBlock", VECTOR, lambda x: x + 1)

show("Linear", LINE, lambda x, w: linear(x, w, 3))
show("Linear.bare", VECTOR, lambda x, w: f.linear(x, w(3, 4)))
show("LinearCollection", LINE, lambda x, w: torch.einsum("bci,cio->bco", x, w(4, 5, 3)) + w(4, 3))
show("LinearCollection.bare", LINE, lambda x, w: torch.einsum("bci,cio->bco", x, w(4, 5, 3)))
show("Multiplication", VECTOR, lambda x, w: (x * w(2, 1, 4)).transpose(0, 1))
show("Prelu", LINE, lambda x, w: f.prelu(x, w()))
plain("SparseMax", LINE, partial(top_softmax, axis=-1, k=3))
plain("SparseMax.axis", LINE, partial(top_softmax, axis=1, k=2))
show("Embedding", VECTOR, lambda x, w: f.embedding(x, w(5, 3)).tanh(), tokens=True)
plain("ConstantEmbedding", VECTOR, lambda x: x * 2)

show("Conv1d", LINE, lambda x, w: f.conv1d(x, w(2, 4, 2), w(2)))
show("Conv2d", PLANE, lambda x, w: f.conv2d(x, w(2, 4, 2, 3), w(2)))
show("Conv2d.options", PLANE, lambda x, w: f.conv2d(x, w(6, 2, 2, 3), None, (2, 1), (0, 1), (1, 2), 2))
show("Conv3d", CUBE, lambda x, w: f.conv3d(x, w(2, 2, 2, 2, 2), w(2)))
show("Conv1dTranspose", LINE, lambda x, w: f.conv_transpose1d(x, w(2, 4, 2).transpose(0, 1), w(2)))
show("Conv2dTranspose", PLANE, lambda x, w: f.conv_transpose2d(x, w(4, 4, 2, 3).transpose(0, 1), w(4)))
show("Conv2dTranspose.options", PLANE, transposed)

show("BatchNorm", PLANE, norm)
show("BatchNorm.axis", PLANE, partial(norm, axis=2, scale=False, eps=0.125))
show("BatchNorm.uncentred", PLANE, partial(norm, center=False))
show("BatchNorm.stored", PLANE, stored_norm)
show("LayerNorm", LINE, lambda x, w: f.layer_norm(x, LINE, w(*LINE), w(*LINE)))
show("LayerNorm.options", LINE, lambda x, w: f.layer_norm(x, [5], w(5, frozen=True), w(5, frozen=True), 0.125))

lstm = partial(torch.nn.LSTM, 5, 2, batch_first=True)
show("LSTM", LINE, recurrent(lstm()))
show("LSTM.options", LINE, recurrent(lstm(num_layers=2, bidirectional=True)))
show("GRU", LINE, recurrent(torch.nn.GRU(5, 2, batch_first=True)))
show("GRU.options", LINE, recurrent(torch.nn.GRU(5, 2, 2, bias=False, bidirectional=True)))
show("RNN", LINE, recurrent(torch.nn.RNN(5, 2, batch_first=True)))
show("RNN.relu", LINE, recurrent(torch.nn.RNN(5, 2, 2, "relu", batch_first=True)))

show("ScaledDotProductAttentionBlock", (3, 4), attention)
show("PointwiseFeedForwardBlock", (3, 4), feed_forward)
show("TransformerEncoderBlock", (3, 4), encoder)
show("BertNextSentenceBlock", VECTOR, lambda x, w: linear(x, w, 2).log_softmax(1))

plain("reluBlock", LINE, f.relu)
plain("relu6Block", LINE, lambda x: f.relu6(x * 16) / 16)
plain("sigmoidBlock", LINE, f.sigmoid)
plain("tanhBlock", LINE, f.tanh)
plain("softPlusBlock", LINE, f.softplus)
plain("softSignBlock", LINE, f.softsign)
plain("leakyReluBlock", LINE, partial(f.leaky_relu, negative_slope=0.25))
plain("eluBlock", LINE, partial(f.elu, alpha=0.5))
plain("seluBlock", LINE, f.selu)
plain("geluBlock", LINE, f.gelu)
plain("swishBlock", LINE, lambda x: x * f.sigmoid(2 * x))
# DJL takes the logarithm to base 2, where Mish has the natural one.
plain("mishBlock", LINE, lambda x: x * (f.softplus(x) / math.log(2)).tanh())

for rank, shape in enumerate([LINE, PLANE, CUBE], 1):
    maximum, mean, power = (getattr(f, f"{kind}_pool{rank}d") for kind in ("max", "avg", "lp"))
    plain(f"maxPool{rank}dBlock", shape, lambda x: maximum(x, 2, 2))
    plain(f"maxPool{rank}dBlock.options", shape, lambda x: maximum(x, 3, 2, 1, ceil_mode=True))
    plain(f"avgPool{rank}dBlock", shape, lambda x: mean(x, 2))
    # DJL's PyTorch engine counts the padding even when told not to.
    plain(f"avgPool{rank}dBlock.options", shape, lambda x: mean(x, 3, 2, 1, True, True))
    plain(f"globalMaxPool{rank}dBlock", shape, lambda x: x.flatten(2).amax(2))
    plain(f"globalAvgPool{rank}dBlock", shape, lambda x: x.flatten(2).mean(2))
    if rank < 3:
        plain(f"lpPool{rank}dBlock", shape, lambda x: power(x, 2, 2, 2, True))
        plain(f"globalLpPool{rank}dBlock", shape, lambda x: x.flatten(2).norm(dim=2))
