"""Writes what plain PyTorch gives for each method and head, in float64, for PyTorchMethodsTest.

Run it from the repository's root. Each function follows its paper, and shares no step with the Java code.
"""

import torch
import torch.nn.functional as F
from safetensors.torch import save_file

torch.set_default_dtype(torch.float64)
torch.manual_seed(7)

WAYS, WIDTH, FEATURES, CLASSES = 3, 4, 16, 7
RATE, STEPS, COST = 0.1, 2, 0.2
TASK_CLASSES = torch.tensor([5, 0, 3])
SUPPORT_Y = torch.tensor([2, 0, 1, 1, 0, 2, 0])
QUERY_Y = torch.tensor([1, 2, 0, 0, 2])
ONE_HOT = F.one_hot(SUPPORT_Y).double()


def draw(*shape, scale=0.3, mean=0.0):
    """Values that float32 holds exactly, which halves the file."""
    return (mean + scale * torch.randn(*shape)).float().double()


# The classes differ in contrast, so that some of the SVM's bounds hold and some do not.
SUPPORT_X, QUERY_X = (draw(len(y), 1, 32, 32) * 2.0 ** y[:, None, None, None] for y in (SUPPORT_Y, QUERY_Y))
BODY = {}
for block in range(4):
    BODY[f"features.{block}.conv.weight"] = draw(WIDTH, WIDTH if block else 1, 3, 3)
    BODY[f"features.{block}.conv.bias"] = draw(WIDTH)
    BODY[f"features.{block}.normalize.weight"] = draw(WIDTH, mean=1)
    BODY[f"features.{block}.normalize.bias"] = draw(WIDTH)
HEAD = {"classifier.weight": draw(WAYS, FEATURES), "classifier.bias": draw(WAYS)}


def by_batch(x, _):
    return F.batch_norm(x, None, None, training=True)


def body(w, x, film=None, norm=by_batch):
    for block in range(4):
        name = f"features.{block}."
        x = norm(F.conv2d(x, w[name + "conv.weight"], w[name + "conv.bias"], padding=1), name + "normalize")
        x = x * w[name + "normalize.weight"][:, None, None] + w[name + "normalize.bias"][:, None, None]
        if film is not None and block == 2:
            x = x * (1 + film[0][:, None, None]) + film[1][:, None, None]
        x = F.max_pool2d(F.relu(x), 2)
    return x.flatten(1)


def network(w, x, **how):
    return F.linear(body(w, x, **how), w["classifier.weight"], w["classifier.bias"])


def both(w):
    return body(w, torch.cat([SUPPORT_X, QUERY_X])).split([len(SUPPORT_X), len(QUERY_X)])


def means(z, labels=SUPPORT_Y):
    return torch.stack([z[labels == way].mean(0) for way in labels.unique()])


def adapted(w, names, forward=network, second_order=True, transform=lambda name, g: g):
    for _ in range(STEPS):
        loss = F.cross_entropy(forward(w, SUPPORT_X), SUPPORT_Y)
        gradients = torch.autograd.grad(loss, [w[n] for n in names], create_graph=second_order, retain_graph=True)
        w = w | {n: w[n] - RATE * transform(n, g) for n, g in zip(names, gradients, strict=True)}
    return w


def query_loss(logits):
    return F.cross_entropy(logits, QUERY_Y)


def matching(w):
    support, queries = both(w)
    attention = (20 * F.cosine_similarity(queries[:, None], support[None], dim=2)).softmax(1)
    return F.nll_loss((attention @ ONE_HOT).log(), QUERY_Y)


def r2d2(w):
    support, queries = (F.pad(z, (0, 1), value=1) for z in both(w))
    z, y = support / len(support) ** 0.5, ONE_HOT / len(support) ** 0.5
    weights = torch.linalg.solve(z.T @ z + 0.1 * torch.eye(FEATURES + 1), z.T @ y)
    return query_loss(w["r2d2/scale"] * queries @ weights)


def metaoptnet(w):
    """Finds the bounds that hold by a barrier method, and lets autograd go through the KKT system."""
    support, queries = both(w)
    n = len(support)
    hessian = torch.kron(support @ support.T + torch.eye(n), torch.eye(WAYS))
    y, sums = ONE_HOT.flatten(), torch.kron(torch.eye(n), torch.ones(1, WAYS))
    bound = COST * y

    def solve(matrix, constraints, top, bottom):
        zeros = torch.zeros(len(constraints), len(constraints))
        system = torch.cat([torch.cat([matrix, constraints.T], 1), torch.cat([constraints, zeros], 1)])
        return torch.linalg.solve(system, torch.cat([top, bottom]))[: len(top)]

    with torch.no_grad():
        alpha = bound - COST / WAYS
        for barrier in torch.logspace(0, -11, 400):
            slack = bound - alpha
            gradient = hessian @ alpha - y + barrier / slack
            step = solve(hessian + torch.diag(barrier / slack**2), sums, -gradient, torch.zeros(n))
            alpha = alpha + min(1, 0.9 / (step / slack).max().clamp(min=1e-9)) * step
        held = bound - alpha < 1e-7
    assert held[y == 1].any() and not held[y == 1].all() and held[y == 0].any()
    constraints = torch.cat([sums, torch.eye(n * WAYS)[held]])
    alpha = solve(hessian, constraints, y, torch.cat([torch.zeros(n), bound[held]]))
    return query_loss(w["metaoptnet/scale"] * queries @ support.T @ alpha.reshape(n, WAYS))


def relation(w):
    """Returns the squared error, and the cross-entropy that a run logs."""
    support, queries = (z.reshape(-1, WIDTH, 2, 2) for z in both(w))
    own = {name.removeprefix("relation/"): value for name, value in w.items()}
    x, seen = (torch.stack([torch.cat([c, z]) for z in part for c in means(support)]) for part in (queries, support))
    for block in range(2):
        x, seen = (F.conv2d(z, own[f"conv{block}.weight"], padding="same") for z in (x, seen))
        variance, mean = torch.var_mean(seen, (0, 2, 3), correction=0, keepdim=True)
        scale, shift = (own[f"norm{block}.{part}"][:, None, None] for part in ("weight", "bias"))
        x, seen = (F.relu((z - mean) / (variance + 1e-5).sqrt() * scale + shift) for z in (x, seen))
        x, seen = (F.max_pool2d(z, 2) if block == 0 else z.flatten(1) for z in (x, seen))
    hidden = F.relu(F.linear(x, own["hidden.weight"], own["hidden.bias"]))
    scores = F.linear(hidden, own["score.weight"], own["score.bias"]).reshape(-1, WAYS)
    return F.mse_loss(scores.sigmoid(), F.one_hot(QUERY_Y).double()), query_loss(scores)


def boil(w):
    return query_loss(network(adapted(w, list(BODY)), QUERY_X))


def proto_maml(w):
    centres = means(body(w, SUPPORT_X))
    start = w | {"classifier.weight": 2 * centres, "classifier.bias": -(centres**2).sum(1)}
    # The inner gradient is by the head and the body apart, although the one came from the other.
    start = {name: value.clone() for name, value in start.items()}
    return query_loss(network(adapted(start, [*BODY, *HEAD]), QUERY_X))


def unicorn(w):
    start = w | {"classifier.weight": w["head/weight"].repeat(WAYS, 1), "classifier.bias": w["head/bias"].repeat(WAYS)}
    return query_loss(2 * network(adapted(start, [*BODY, *HEAD], second_order=False), QUERY_X))


def cavia(w):
    def forward(own, x):
        return network(own, x, film=(own["context"] @ w["cavia/scale"], own["context"] @ w["cavia/shift"]))

    start = w | {"context": torch.zeros(6, requires_grad=True)}
    return query_loss(forward(adapted(start, ["context"], forward), QUERY_X))


def kronecker_sizes(weight):
    return (weight.shape[1], 9) if weight.dim() == 4 else (len(weight), weight.numel() // len(weight))


def kfo(w):
    def transform(name, g):
        rows, columns = w["rows/" + name], w["columns/" + name]
        matrix = torch.kron(rows.T @ rows, columns.T @ columns)
        return (g.reshape(-1, len(matrix)) @ matrix.T).reshape(g.shape)

    return query_loss(network(adapted(w, [*BODY, *HEAD], transform=transform), QUERY_X))


def of_all_classes(logits):
    return F.cross_entropy(logits, TASK_CLASSES[torch.cat([SUPPORT_Y, QUERY_Y])])


def baseline_plus_plus(w):
    weight = torch._weight_norm(w["training/classifier.direction"], w["training/classifier.length"][:, None])
    return of_all_classes(10 * F.linear(F.normalize(torch.cat(both(w))), weight))


def cosface(w):
    cosines = F.cosine_similarity(torch.cat(both(w))[:, None], w["training/classifier.weight"][None], dim=2)
    return of_all_classes(16 * (cosines - 0.1 * F.one_hot(TASK_CLASSES[torch.cat([SUPPORT_Y, QUERY_Y])], CLASSES)))


def cosface_tested():
    support, queries = (body(BODY, x) for x in (SUPPORT_X, QUERY_X))
    return 16 * F.cosine_similarity(queries[:, None], means(F.normalize(support))[None], dim=2)


def same_step_norms(w):
    """MAML++ at iteration 0, where each step's queries count equally."""
    fast = {name: w[name] for name in BODY | HEAD if "normalize" not in name}
    losses = []
    for step in range(STEPS):
        norms = {name: w[f"step-{step}/{name}" if step else name] for name in BODY if "normalize" in name}
        loss = F.cross_entropy(network(fast | norms, SUPPORT_X), SUPPORT_Y)
        gradients = torch.autograd.grad(loss, list(fast.values()), create_graph=True)
        fast = {n: fast[n] - w[f"rate-{step}/{n}"] * g for n, g in zip(fast, gradients, strict=True)}
        losses.append(query_loss(network(fast | norms, QUERY_X)))
    return sum(losses) / STEPS, losses[-1]


def meta_baseline_first(w):
    return of_all_classes(F.linear(torch.cat(both(w)), w["training/classifier.weight"], w["training/classifier.bias"]))


def meta_baseline(w):
    support, queries = both(w)
    return query_loss(w["meta-baseline/scale"] * F.cosine_similarity(queries[:, None], means(support)[None], dim=2))


def task_norm(w):
    def forward(own, x):
        moments = {}

        def norm(z, name):
            variance, mean = moments.setdefault(name, torch.var_mean(z, (0, 2, 3), correction=0, keepdim=True))
            own_variance, own_mean = torch.var_mean(z, (2, 3), correction=0, keepdim=True)
            a, b = w["task-norm/" + name]
            alpha = torch.sigmoid(a * len(SUPPORT_X) + b)
            mu = alpha * mean + (1 - alpha) * own_mean
            spread = alpha * (variance + (mean - mu) ** 2) + (1 - alpha) * (own_variance + (own_mean - mu) ** 2)
            return (z - mu) / (spread + 1e-5).sqrt()

        network(own, SUPPORT_X, norm=norm)
        return network(own, x, norm=norm)

    return query_loss(forward(adapted(w, [*BODY, *HEAD], forward), QUERY_X))


def cases():
    """Gives each method's function, and its state beside the body."""
    module = {"conv0.weight": draw(64, 2 * WIDTH, 3, 3), "conv1.weight": draw(64, 64, 1, 1)}
    module |= {f"norm{i}.{part}": draw(64, mean=mean) for i in range(2) for part, mean in [("weight", 1), ("bias", 0)]}
    module |= {"hidden.weight": draw(8, 64), "hidden.bias": draw(8), "score.weight": draw(1, 8), "score.bias": draw(1)}
    factors = {
        f"{side}/{name}": (torch.eye(size) + draw(size, size, scale=0.1)).float().double()
        for name, weight in (BODY | HEAD).items()
        for side, size in zip(["rows", "columns"], kronecker_sizes(weight), strict=True)
    }
    cosine = {"training/classifier.direction": draw(CLASSES, FEATURES), "training/classifier.length": draw(CLASSES)}
    phases = {"training/classifier.weight": draw(CLASSES, FEATURES), "training/classifier.bias": draw(CLASSES)}
    phases["meta-baseline/scale"] = draw(1, mean=10)
    per_step = {f"step-1/{name}": draw(WIDTH, mean=0.5) for name in BODY if "normalize" in name}
    stepped = [name for name in BODY | HEAD if "normalize" not in name]
    per_step |= {f"rate-{k}/{name}": draw(1, scale=0.02, mean=RATE) for k in range(STEPS) for name in stepped}
    return {
        "matching": (matching, {}),
        "relation": (relation, {"relation/" + name: value for name, value in module.items()}),
        "r2d2": (r2d2, {"r2d2/scale": draw(1, mean=5)}),
        "metaoptnet": (metaoptnet, {"metaoptnet/scale": draw(1, mean=2)}),
        "boil": (boil, HEAD),
        "proto-maml": (proto_maml, {}),
        "cavia": (cavia, HEAD | {"cavia/scale": draw(6, WIDTH), "cavia/shift": draw(6, WIDTH)}),
        "unicorn": (unicorn, {"head/weight": draw(1, FEATURES), "head/bias": draw(1)}),
        "kfo": (kfo, HEAD | factors),
        "baseline++": (baseline_plus_plus, cosine),
        "meta-baseline-first": (meta_baseline_first, phases),
        "meta-baseline": (meta_baseline, phases),
        "task-norm": (task_norm, HEAD | {f"task-norm/features.{i}.normalize": draw(2) for i in range(4)}),
        "cosface": (cosface, {"training/classifier.weight": draw(CLASSES, FEATURES)}),
        "same-step-norms": (same_step_norms, HEAD | per_step),
    }


def baseline_plus_plus_tested():
    support, queries = (F.normalize(body(BODY, x)) for x in (SUPPORT_X, QUERY_X))
    head = [means(support).requires_grad_(), torch.ones(WAYS, 1, requires_grad=True)]
    optimizer = torch.optim.SGD(head, RATE)
    for _ in range(STEPS):
        optimizer.zero_grad()
        F.cross_entropy(10 * F.linear(support, torch._weight_norm(*head)), SUPPORT_Y).backward()
        optimizer.step()
    return 10 * F.linear(queries, torch._weight_norm(*head))


def distances(a, b):
    return ((a[:, None] - b[None]) ** 2).sum(2)


def logistic(support, queries):
    def objective(flat):
        logits = support @ flat.reshape(-1, WAYS)
        return F.cross_entropy(logits, SUPPORT_Y, reduction="sum") + (flat**2).sum() / 2

    flat = torch.zeros(support.shape[1] * WAYS)
    for _ in range(20):
        flat = flat - torch.linalg.solve(torch.func.hessian(objective)(flat), torch.func.grad(objective)(flat))
    return queries @ flat.reshape(-1, WAYS)


def tim(support, queries):
    weights = means(support).requires_grad_()
    optimizer = torch.optim.Adam([weights], 1e-4)
    for _ in range(1000):
        p = (-7.5 * distances(queries, weights)).softmax(1)
        marginal, conditional = torch.special.entr(p.mean(0)).sum(), torch.special.entr(p).sum(1).mean()
        loss = 0.1 * F.cross_entropy(-7.5 * distances(support, weights), SUPPORT_Y) - marginal + 0.1 * conditional
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return -7.5 * distances(queries, weights)


def laplacian(support, queries):
    unary = -distances(queries, means(support))
    neighbours = distances(queries, queries).topk(3, largest=False).indices[:, 1:]
    logits = unary
    for _ in range(20):
        logits = unary + 0.7 * logits.softmax(1)[neighbours].sum(1)
    return logits


def heads():
    support, queries, centre = draw(7, 10, mean=0.5), draw(12, 10, mean=0.5), draw(10, scale=0.1, mean=0.5)
    centred = [F.normalize(z - centre) for z in (support, queries)]
    unit = [F.normalize(z) for z in (support, queries)]
    z, q = (F.pad(part, (0, 1), value=1) for part in unit)
    return {
        "support": support,
        "queries": queries,
        "centre": centre,
        "centroid": -distances(queries, means(support)),
        "simpleshot": -distances(centred[1], means(centred[0])),
        "logistic": logistic(z, q),
        "ridge": q @ torch.linalg.solve(z.T @ z + torch.eye(11), z.T @ ONE_HOT),
        "tim": tim(*unit),
        "laplacian": laplacian(*centred),
    }


def main():
    out = {"support_x": SUPPORT_X.float(), "support_y": SUPPORT_Y, "query_x": QUERY_X.float(), "query_y": QUERY_Y}
    out |= {"body:" + name: value.float() for name, value in BODY.items()}
    for case, (function, own) in cases().items():
        w = {name: value.clone().requires_grad_() for name, value in (BODY | own).items()}
        result = function(w)
        objective, logged = result if isinstance(result, tuple) else (result, result)
        gradients = torch.autograd.grad(objective, list(w.values()), materialize_grads=True)
        out[case + ":loss"] = logged.reshape(1)
        out |= {f"{case}:state:{name}": value.float() for name, value in own.items()}
        out |= {f"{case}:gradient:{name}": g for name, g in zip(w, gradients, strict=True)}
    out["baseline++:tested"] = baseline_plus_plus_tested()
    out["cosface:tested"] = cosface_tested()
    out |= {"heads:" + name: value for name, value in heads().items()}
    tensors = {name: value.detach().clone().contiguous() for name, value in out.items()}
    save_file(tensors, "experiments/src/test/resources/methods/pytorch.safetensors")


if __name__ == "__main__":
    main()
