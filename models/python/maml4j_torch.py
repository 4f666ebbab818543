"""Exports a PyTorch network, so that maml4j can meta-train it. It needs only PyTorch.

    from maml4j_torch import export
    export(body, head, torch.rand(2, 3, 32, 32), "mine.pt")

Then train with ``java -jar maml.jar --model mine.pt``.

The network is traced, and the trace is written as TorchScript functions of the weights. It is cut
at each batch norm and each dropout, which maml4j then runs itself: so its statistics and its masks
reach them, and one trace serves training and testing.
"""

from __future__ import annotations

import copy
import json
import math
import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

__all__ = ["ExportError", "export"]

FORMAT = 1

_DROPOUTS = {"dropout": False, "dropout_": False, "feature_dropout": True, "feature_dropout_": True}
_TO_PYTHON = {"__bool__", "__int__", "__float__", "__index__", "__array__", "item", "tolist"} | {
    "numpy",
    "equal",
    "allclose",
    "is_nonzero",
}
# The numbers of float16, float32, float64 and bfloat16 in TorchScript.
_FLOAT_TYPES = (5, 6, 7, 15)


class ExportError(ValueError):
    """The network does something that a trace cannot keep."""


def _refusal(where: str, what: str, remedy: str) -> ExportError:
    return ExportError(f"{where} {what}, which a trace cannot keep. {remedy}")


def export(body: nn.Module, head: nn.Module | None, example: Tensor, path: str | os.PathLike[str]) -> None:
    """Writes the file that ``--model PATH`` takes. The modules are left as they are.

    Args:
        body: maps a batch of examples to features ``[example, feature]``.
        head: maps features to outputs; None if the algorithm needs no head. If it ends in a
            ``Linear`` with other outputs than a run needs, the run starts that layer anew.
        example: a batch of inputs. Only the shape of one example matters.
        path: the file to write.

    Raises:
        ExportError: naming the module that does what a trace cannot keep.
    """
    if not (isinstance(example, Tensor) and example.is_floating_point() and example.dim() > 1):
        raise ExportError("The example must be a batch of real numbers: [example, ...].")
    head = nn.Identity() if head is None else head
    model = copy.deepcopy(nn.ModuleDict({"body": body, "head": head}))
    wide = any(p.dtype == torch.float64 for p in model.parameters())
    model.to("cpu", torch.float64 if wide else torch.float32)
    frozen = [name for name, p in model.named_parameters() if not p.requires_grad]
    # With frozen weights, attention takes a fused path that has no derivative.
    model.requires_grad_(True)
    state = {name: value.detach().clone() for name, value in model.state_dict().items()}
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.manual_seed(0)
        x = torch.rand(3, *example.shape[1:], dtype=torch.float64 if wide else torch.float32)
        features, outputs = _check(model, x)
        writer = _Writer(model)
        parts = {"body": writer.part("body", x), "head": writer.part("head", features)}
    parameters = [name for name, _ in model.named_parameters() if name in writer.used]
    manifest = {
        "format": FORMAT,
        "name": re.sub(r"[^a-z0-9]+", "", type(body).__name__.lower()) or "module",
        "parameters": parameters,
        "frozen": [name for name in frozen if name in parameters],
        "aliases": writer.aliases,
        "lastLayer": writer.last_layer,
        "source": "\n".join(writer.functions),
        **parts,
    }
    text = torch.tensor(list(json.dumps(manifest).encode()), dtype=torch.uint8)
    trial = {"inputs": x, "outputs": outputs}
    torch.save({"maml4j": text, "state_dict": state, "constants": writer.constants, "trial": trial}, path)


def _tensors(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, (list, tuple)):
        for item in value:
            yield from _tensors(item)


class _Watch(torch.overrides.TorchFunctionMode):
    """Follows what depends on the inputs or the weights, and refuses its way into Python."""

    def __init__(self, model: nn.Module, x: Tensor) -> None:
        super().__init__()
        self.varying = {id(t): t for t in (x, *model.parameters())}
        self.names = ["The network"]
        self.hooks = []
        for name, module in model.named_modules():
            if not isinstance(module, torch.jit.ScriptModule):
                label = f"{name} ({type(module).__name__})"
                self.hooks.append(module.register_forward_pre_hook(self._entering(label)))
                self.hooks.append(module.register_forward_hook(self._leave))

    def _entering(self, label: str) -> Callable[..., None]:
        return lambda *_: self.names.append(label)

    def _leave(self, *_: Any) -> None:
        self.names.pop()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None) -> Any:
        kwargs = kwargs or {}
        result = func(*args, **kwargs)
        if not any(id(t) in self.varying for t in _tensors([*args, *kwargs.values()])):
            return result
        name = getattr(func, "__name__", "")
        if name in _TO_PYTHON:
            raise _refusal(
                self.names[-1],
                f"turns a tensor's values into Python's ({name}), as a branch on data does",
                "Compute with tensors, such as by torch.where.",
            )
        made = list(_tensors(args[0] if name == "__setitem__" else result))
        if made and not torch.is_grad_enabled():
            raise _refusal(
                self.names[-1],
                "computes without gradients, under no_grad or in an autograd.Function",
                "Write it in plain operations, and freeze weights with requires_grad_(False).",
            )
        self.varying.update((id(t), t) for t in made)
        return result


def _check(model: nn.ModuleDict, x: Tensor) -> tuple[Tensor, Tensor]:
    """Runs the network as it is, and returns its features and outputs in testing."""
    for training in (True, False):
        trial = copy.deepcopy(model).train(training)
        inputs = x.clone()
        with _Watch(trial, inputs):
            features = _rows(trial["body"](inputs), "body", x)
            outputs = _rows(trial["head"](features.clone()), "head", x)
        for name, value in trial.state_dict().items():
            owner = trial.get_submodule(name.rpartition(".")[0])
            is_norm = isinstance(owner, nn.modules.batchnorm._BatchNorm)
            if not is_norm and not torch.equal(value, model.state_dict()[name]):
                raise _refusal(name, "changes in a forward pass", "Make it a constant.")
    _check_second_order(trial, outputs)
    _check_rows(trial, x, outputs)
    return features.detach(), outputs.detach()


def _rows(value: Any, part: str, x: Tensor) -> Tensor:
    if not isinstance(value, Tensor) or value.dim() != 2 or len(value) != len(x):
        found = list(value.shape) if isinstance(value, Tensor) else type(value).__name__
        raise ExportError(
            f"The {part} makes {found} of {len(x)} examples, but must make one tensor with a row"
            " for each. Flatten it, or pick one output."
        )
    return value


def _check_second_order(model: nn.Module, outputs: Tensor) -> None:
    weights = list(model.parameters())
    if not outputs.requires_grad:
        raise ExportError("No parameter reaches the outputs, so there is nothing to learn.")
    first = torch.autograd.grad(outputs.square().sum(), weights, create_graph=True, allow_unused=True)
    total = sum(g.square().sum() for g in first if g is not None)
    try:
        torch.autograd.grad(total, weights, allow_unused=True)
    except RuntimeError as error:
        # Attention is written out in the trace, and then has one.
        if "scaled_dot_product" not in str(error):
            message = f"Only first-order algorithms can train this network: {error}"
            warnings.warn(message, stacklevel=4)


def _check_rows(model: nn.ModuleDict, x: Tensor, outputs: Tensor) -> None:
    """Refuses examples that affect each other, which would make any test transductive."""
    norms = [m for m in model.modules() if isinstance(m, nn.modules.batchnorm._BatchNorm)]
    if any(norm.running_mean is None for norm in norms):
        for norm in norms:
            norm.running_mean = torch.zeros(norm.num_features, dtype=x.dtype)
            norm.running_var = torch.ones(norm.num_features, dtype=x.dtype)
    seen: list[tuple[str, Tensor]] = []
    for name, module in model.named_modules():
        if not isinstance(module, torch.jit.ScriptModule):
            module.register_forward_hook(
                lambda _m, _i, y, name=name: seen.extend((name, t.clone()) for t in _tensors(y))
            )
    results = []
    for batch in (x, torch.cat([x[:1], torch.rand_like(x[1:])])):
        torch.manual_seed(0)
        results.append(model["head"](model["body"](batch.clone()))[0])
    if torch.allclose(*results, atol=1e-5 * float(outputs.detach().abs().max()), equal_nan=True):
        return
    half = len(seen) // 2
    culprits = (
        name
        for (name, a), (_, b) in zip(seen[:half], seen[half:], strict=True)
        if a.shape[:1] == x.shape[:1] and not torch.allclose(a[0], b[0], atol=1e-5)
    )
    raise ExportError(
        f"{next(culprits, 'The network')} lets the examples of a batch affect each other, as only"
        " batch norm may. Check its axes, such as attention's batch_first."
    )


@dataclass
class _Step:
    """One line of TorchScript, or a cut: a layer that maml4j runs on the first input."""

    where: str
    outputs: list[str]
    template: str
    inputs: list[str]
    is_tensor: bool = True
    cut: dict[str, Any] = field(default_factory=dict)


class _Detaching(torch.overrides.TorchFunctionMode):
    """Reads ``x.data`` as ``x.detach()``, since the tracer takes the former for a constant."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None) -> Any:
        return args[0].detach() if func == Tensor.data.__get__ else func(*args, **(kwargs or {}))


class _Part(nn.Module):
    """Gives a part's weights their names, and keeps in-place layers off the caller's tensor."""

    def __init__(self, name: str, module: nn.Module) -> None:
        super().__init__()
        self.name = name
        self.add_module(name, module)

    def forward(self, x: Tensor) -> Any:
        with _Detaching():
            return getattr(self, self.name)(x.clone())


class _Trace:
    """A part's trace as steps. Weights and constants are named by ``held``."""

    def __init__(self, name: str, module: nn.Module, x: Tensor, training: bool) -> None:
        self.part = _Part(name, copy.deepcopy(module).train(training))
        with warnings.catch_warnings():
            # The tracer warns of every size that Python looks at. Other checks see to those.
            warnings.simplefilter("ignore")
            graph = torch.jit.trace(self.part, x, check_trace=False).inlined_graph
        root, first = graph.inputs()
        self.paths = {root.unique(): ""}
        self.literals: dict[int, Any] = {}
        self.held: dict[str, str | Tensor] = {}
        self.steps: list[_Step] = []
        self.input = f"v{first.unique()}"
        for node in graph.nodes():
            self._take(node)
        self.output = f"v{next(graph.outputs()).unique()}"
        read = {value for step in self.steps for value in step.inputs}
        self.steps = [step for step in self.steps if step.is_tensor or read & set(step.outputs)]

    def _take(self, node: Any) -> None:
        space, kind = node.kind().split("::")
        given = list(node.inputs())
        where = node.scopeName().rpartition("__module.")[2] or self.part.name
        outputs = [f"v{value.unique()}" for value in node.outputs()]
        if kind == "GetAttr":
            path = f"{self.paths[given[0].unique()]}.{node.s('name')}".lstrip(".")
            self.paths[node.output().unique()] = self.held[outputs[0]] = path
        elif kind == "Constant":
            self._constant(node.output(), where)
        elif kind == "add_" and self.paths.get(given[0].unique(), "").endswith(".num_batches_tracked"):
            return
        elif kind == "batch_norm":
            self._norm(where, outputs, given)
        elif kind in _DROPOUTS:
            self._dropout(where, outputs[0], f"v{given[0].unique()}", given[1], _DROPOUTS[kind])
        elif kind == "scaled_dot_product_attention":
            self._attention(where, outputs[0], given)
        elif node.isNondeterministic() and not self._is_plain_recurrence(kind, node):
            raise _refusal(where, f"draws random numbers ({kind})", "Use nn.Dropout, or none.")
        else:
            template, inputs = self._expression(space, kind, node, where)
            is_tensor = all(v.type().kind() == "TensorType" for v in node.outputs())
            self.steps.append(_Step(where, outputs, template, inputs, is_tensor))

    def _is_plain_recurrence(self, kind: str, node: Any) -> bool:
        return kind in ("lstm", "gru") and not self._value(node.namedInput("dropout"))

    def _value(self, value: Any) -> Any:
        return self.literals.get(value.unique())

    def _constant(self, value: Any, where: str) -> None:
        content = value.toIValue()
        name = f"v{value.unique()}"
        if not isinstance(content, Tensor):
            self.literals[value.unique()] = content
        elif content.dim() > 0 or content.dtype == torch.bool:
            self.held[name] = content.detach()
        else:
            kind = "like.dtype" if content.is_floating_point() else "4"
            text = f"torch.scalar_tensor({_literal(content.item())}, dtype={kind})"
            self.steps.append(_Step(where, [name], text, [], is_tensor=False))

    def _argument(self, value: Any, inputs: list[str], name: str = "") -> str:
        if value.unique() not in self.literals:
            inputs.append(f"v{value.unique()}")
            return "{}"
        content = self._value(value)
        if name == "dtype" and content in _FLOAT_TYPES:
            return "like.dtype"
        if isinstance(content, list):
            return f"annotate({value.type().annotation_str}, {_literal(content)})"
        return _literal(content)

    def _expression(self, space: str, kind: str, node: Any, where: str) -> tuple[str, list[str]]:
        inputs: list[str] = []
        if space == "aten":
            schema = torch._C.parse_schema(node.schema()).arguments
            arguments = [
                f"{formal.name}=" * formal.kwarg_only + self._argument(value, inputs, formal.name)
                for formal, value in zip(schema, node.inputs(), strict=True)
            ]
            return f"ops.aten.{kind}({', '.join(arguments)})", inputs
        items = ", ".join(self._argument(value, inputs) for value in node.inputs())
        if kind == "ListConstruct":
            return f"annotate({node.output().type().annotation_str}, [{items}])", inputs
        if kind == "TupleConstruct":
            return f"({items},)", inputs
        if kind in ("ListUnpack", "TupleUnpack"):
            return "*" + items, inputs
        if kind == "NumToTensor":
            return f"ops.prim.NumToTensor({items})", inputs
        raise _refusal(where, f"uses {space}::{kind}", "Write it in PyTorch's own operations.")

    def _norm(self, where: str, outputs: list[str], given: Sequence[Any]) -> None:
        x, scale, shift, mean = (f"v{value.unique()}" for value in given[:4])
        owner = str(self.held.get(mean, self.held.get(scale, where + "."))).rpartition(".")[0]
        inputs = [x]
        for name, fill in ((scale, "ones"), (shift, "zeros")):
            if int(name[1:]) in self.literals:
                name = f"{outputs[0]}_{fill}"
                self.steps.append(_Step(where, [name], f"{{0}}.new_{fill}([{{0}}.size(1)])", [x]))
            inputs.append(name)
        cut = {"norm": owner, "epsilon": self._value(given[7])}
        self.steps.append(_Step(where, outputs, "norm", inputs, cut=cut))

    def _dropout(self, where: str, output: str, x: str, rate: Any, channels: bool) -> None:
        share = self._value(rate)
        cut = {"dropout": f"{where}#{len(self.steps)}", "rate": share, "channels": channels}
        self.steps.append(_Step(where, [output], "{}", [x], cut=cut if share else {}))

    def _attention(self, where: str, output: str, given: Sequence[Any]) -> None:
        """Writes it out, since PyTorch's fused kernel has no second derivative."""
        q, k, v, mask = (f"v{value.unique()}" for value in given[:4])
        causal, scale, grouped = (*map(self._value, given[5:]), None, None)[:3]
        if grouped:
            raise _refusal(where, "uses enable_gqa", "Repeat the keys and values yourself.")
        factor = "float({0}.size(-1)) ** -0.5" if scale is None else _literal(scale)
        lines = [(f"torch.matmul({{0}} * ({factor}), {{1}}.transpose(-2, -1))", [q, k])]
        hidden = '{0}.masked_fill(torch.logical_not(%s), float("-inf"))'
        if given[3].unique() not in self.literals:
            lines.append((hidden % "{1}" + " if {1}.dtype == 11 else {0} + {1}", ["", mask]))
        if causal:
            lines.append((hidden % "torch.ones_like({0}).tril()", [""]))
        lines.append(("torch.softmax({0}, -1)", [""]))
        latest = ""
        for number, (template, inputs) in enumerate(lines):
            named = [name or latest for name in inputs]
            latest = f"{output}_{number}"
            self.steps.append(_Step(where, [latest], template, named))
        self._dropout(where, f"{output}_kept", latest, given[4], channels=False)
        self.steps.append(_Step(where, [output], "torch.matmul({}, {})", [f"{output}_kept", v]))

    def outline(self) -> list[tuple[str, str]]:
        """Returns what is computed where, less the dropouts."""
        return [(step.where, step.template) for step in self.steps if step.template != "{}"]


def _literal(value: Any) -> str:
    if isinstance(value, torch.device):
        return "like.device"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str):
        return json.dumps(value).replace("{", "{{").replace("}", "}}")
    return repr(value)


def _require_same(trace: _Trace, other: _Trace, what: str, remedy: str) -> None:
    end = [(trace.part.name, "")]
    for ours, theirs in zip(trace.outline() + end, other.outline() + end, strict=False):
        if ours[1] != theirs[1]:
            raise _refusal(max(ours[0], theirs[0], key=len), what, remedy)
    if not all(map(torch.equal, _tensors([*trace.held.values()]), _tensors([*other.held.values()]))):
        raise _refusal(f"A constant in the {trace.part.name}", what, remedy)


class _Writer:
    """Turns traces into functions ``(live values, weights and constants, like) -> live values``."""

    def __init__(self, model: nn.ModuleDict) -> None:
        self.model = model
        self.functions: list[str] = []
        self.constants: dict[str, Tensor] = {}
        self.used: set[str] = set()
        self.last_layer: list[str] = []
        self.first_names: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        names: dict[int, list[str]] = {}
        for name, value in model.state_dict(keep_vars=True).items():
            names.setdefault(id(value), []).append(name)
        for same in names.values():
            self.first_names.update(dict.fromkeys(same, same[0]))
            self.aliases.update(zip(same, same[1:], strict=False))

    def part(self, name: str, x: Tensor) -> list[dict[str, Any]]:
        """Writes a part's functions, and returns the order of those and of the cuts."""
        module = self.model[name]
        trace = _Trace(name, module, x, training=True)
        _require_same(
            trace,
            _Trace(name, module, x[:2], training=True),
            "fixes the number of examples, or draws numbers in Python",
            "Take sizes from x.shape and not from len(x), and loop over no examples.",
        )
        _require_same(
            trace,
            _Trace(name, module, x, training=False),
            "branches on self.training",
            "Only dropout and batch norm may differ in training.",
        )
        if name == "head":
            self._note_last_layer(trace)
        made = {output: step for step in trace.steps for output in step.outputs}
        segments: list[dict[str, Any]] = []
        live, start = [trace.input], 0
        stops = [i for i, step in enumerate(trace.steps) if step.cut]
        for stop in [*stops, len(trace.steps)]:
            cut = trace.steps[stop] if stop in stops else _Step("", [], "", [trace.output])
            wanted = _needs(trace.steps[stop + 1 :], [trace.output] if cut.cut else [], made)
            known = live + [o for s in trace.steps[start:stop] if s.is_tensor for o in s.outputs]
            kept = [value for value in known if value in wanted]
            function = f"{name}_{len(segments)}"
            reads = self._write(function, trace, trace.steps[start:stop], live, cut.inputs + kept)
            segments.append({"function": function, "reads": reads, **cut.cut})
            live, start = cut.outputs + kept, stop + 1
        return segments

    def _note_last_layer(self, trace: _Trace) -> None:
        last = [step for step in trace.steps if trace.output in step.outputs]
        if last and last[0].template.startswith("ops.aten.linear("):
            names = [trace.held.get(value) for value in last[0].inputs[1:]]
            if all(isinstance(name, str) and name in self.first_names for name in names):
                self.last_layer = [self.first_names[str(name)] for name in names]

    def _write(
        self, function: str, trace: _Trace, steps: list[_Step], live: list[str], results: list[str]
    ) -> list[str]:
        made = {output: step for step in trace.steps for output in step.outputs}
        lines = [f"{value} = live[{i}]" for i, value in enumerate(live)]
        defined = set(live)
        reads: list[str] = []

        def define(value: str) -> None:
            if value in defined:
                return
            if value in trace.held:
                lines.append(f"{value} = held[{len(reads)}]")
                reads.append(self._name(trace, value))
                defined.add(value)
            else:
                # Only tensors cross a cut. Sizes and lists are computed again where they are used.
                write(made[value])

        def write(step: _Step) -> None:
            for value in step.inputs:
                define(value)
            targets = ", ".join(step.outputs) + "," * step.template.startswith("*")
            lines.append(f"{targets} = {step.template.lstrip('*').format(*step.inputs)}")
            defined.update(step.outputs)

        for step in steps:
            write(step)
        for value in results:
            define(value)
        lines.append(f"return [{', '.join(results)}]")
        header = f"def {function}(live: List[Tensor], held: List[Tensor], like: Tensor)"
        self.functions.append(f"{header} -> List[Tensor]:\n  " + "\n  ".join(lines))
        return reads

    def _name(self, trace: _Trace, value: str) -> str:
        """Returns a parameter's name, or the key of a constant."""
        held = trace.held[value]
        if isinstance(held, str):
            owner, _, attribute = held.rpartition(".")
            tensor = getattr(self.model.get_submodule(owner), attribute)
            if isinstance(tensor, nn.Parameter):
                self.used.add(self.first_names[held])
                return self.first_names[held]
            held = tensor.detach()
        key = f"{len(self.constants)}:{str(held.dtype).removeprefix('torch.')}"
        self.constants[key] = held.clone()
        return key


def _needs(steps: Sequence[_Step], results: list[str], made: dict[str, _Step]) -> set[str]:
    """Returns the values that steps read, and those from which sizes and lists are computed."""
    needed: set[str] = set()
    pending = results + [value for step in steps for value in step.inputs]
    while pending:
        value = pending.pop()
        if value not in needed:
            needed.add(value)
            if value in made and not made[value].is_tensor:
                pending += made[value].inputs
    return needed
