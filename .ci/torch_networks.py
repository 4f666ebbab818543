"""The PyTorch modules that check_torch.py compares with, and those that the exporter must refuse."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class CifarBlock(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.added = (width - inputs) // 2
        self.conv1 = nn.Conv2d(inputs, width, 3, width // inputs, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.conv2 = nn.Conv2d(width, width, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(width)

    def forward(self, x: Tensor) -> Tensor:
        y = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu()))
        if self.added:
            x = functional.pad(x[:, :, ::2, ::2], (0, 0, 0, 0, self.added, self.added))
        return (x + y).relu()


class CifarResNet(nn.Module):
    def __init__(self, width: int, outputs: int, blocks: int = 3) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, width, 3, 1, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(CifarBlock(first, rest), *(CifarBlock(rest, rest) for _ in range(blocks - 1)))
            for first, rest in ((width, width), (width, 2 * width), (2 * width, 4 * width))
        )
        self.linear = nn.Linear(4 * width, outputs)

    def features(self, x: Tensor) -> Tensor:
        return self.layer3(self.layer2(self.layer1(self.bn1(self.conv1(x)).relu()))).mean((2, 3))

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(self.features(x))


class Transformer(nn.Module):
    """A small vision transformer for 32 x 32 colour images."""

    def __init__(self, width: int = 32, depth: int = 2, dropout: float = 0.0, patch: int = 8) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, width, patch, patch)
        self.token = nn.Parameter(torch.randn(1, 1, width) / 10)
        self.places = nn.Parameter(torch.randn(1, (32 // patch) ** 2 + 1, width) / 10)
        self.blocks = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(width, 4, 2 * width, dropout, "gelu", batch_first=True, norm_first=True)
                for _ in range(depth)
            )
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor) -> Tensor:
        x = self.patches(x).flatten(2).transpose(1, 2)
        x = torch.cat([self.token.expand(x.shape[0], -1, -1), x], 1) + self.places
        return self.norm(self.blocks(x))[:, 0]


class Mixture(nn.Module):
    """Every kind of norm and dropout, masks, buffers, a layer used three times and one not at all."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.rand(1, 3, 1, 1))
        self.register_buffer("order", torch.randperm(16))
        self.register_buffer("visible", torch.ones(16, 16).triu().bool(), persistent=False)
        self.stem = nn.Sequential(
            nn.Conv2d(3, 8, 4, 4),
            nn.BatchNorm2d(8),
            nn.ReLU(inplace=True),
            nn.Dropout2d(0.2),
            nn.Conv2d(8, 8, 3, 2, 1, groups=2),
            nn.GroupNorm(2, 8),
            nn.BatchNorm2d(8, affine=False),
        )
        self.again = nn.Sequential(*[nn.Linear(8, 8)] * 3)
        self.idle = nn.Linear(2, 2)
        self.last = nn.Sequential(nn.Dropout(0.1), nn.BatchNorm1d(8))

    def forward(self, x: Tensor) -> Tensor:
        count = x.data.size(0)
        x -= self.mean
        x = self.stem(x).reshape(count, 8, -1).transpose(1, 2)[:, self.order]
        q, k = self.again(x).unsqueeze(1).chunk(2, -1)
        rate = 0.1 if self.training else 0.0
        a = functional.scaled_dot_product_attention(q, k, k, self.visible, rate)
        b = functional.scaled_dot_product_attention(q, k, q, is_causal=True, scale=0.3)
        return self.last(torch.cat([a, b * 0.5 + torch.zeros(4)], -1).view(count, 16, 8).mean(1))


class Doubling(torch.autograd.Function):
    @staticmethod
    def forward(_: object, x: Tensor) -> Tensor:
        return 2 * x


class Faulty(nn.Module):
    """Does one thing that a trace cannot keep."""

    def __init__(self, fault: str) -> None:
        super().__init__()
        self.fault = fault
        self.register_buffer("calls", torch.zeros(()))

    def forward(self, x: Tensor) -> Tensor:
        if self.fault == "branch on data":
            return x if x.sum() > 0 else -x
        if self.fault == "random numbers":
            return x + torch.randn_like(x)
        if self.fault == "self.training":
            return x.tanh() if self.training else x
        if self.fault == "number of examples":
            return torch.stack([row.tanh() for row in x])
        if self.fault == "affect each other":
            return x - x.mean(0)
        if self.fault == "autograd.Function":
            return Doubling.apply(x)
        if self.fault == "no_grad":
            with torch.no_grad():
                scale = x.norm(dim=1, keepdim=True)
            return x / scale
        self.calls += 1
        return x


FAULTS = [
    "branch on data",
    "random numbers",
    "self.training",
    "number of examples",
    "affect each other",
    "autograd.Function",
    "no_grad",
    "changes in a forward pass",
]
