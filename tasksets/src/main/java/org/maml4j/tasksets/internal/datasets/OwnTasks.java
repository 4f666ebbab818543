package org.maml4j.tasksets.internal.datasets;

import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.Targets;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.TaskSource;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.Uneven;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.sampling.SourcedTaskset;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** A user's own tasks, each held to the form of the first. */
public final class OwnTasks implements DataSet {
  private static final String NAME = "tasks";

  private final Sampling sampling;
  private final Map<Split, Taskset> splits = new EnumMap<>(Split.class);
  private final Form form;
  private final String fingerprint;

  /** The shape of an example, and how many real targets it has: none, if it has a label. */
  private record Form(Shape example, long targets) {
    static Form of(PlainArray x, PlainArray y) {
      return new Form(x.shape().slice(1), Targets.areLabels(y) ? 0 : y.shape().slice(1).size());
    }

    @Override
    public String toString() {
      return "examples of the shape %s with %s"
          .formatted(example, targets == 0 ? "int64 labels" : targets + " real targets each");
    }
  }

  private record Asked(Split split, Sampling sampling) implements TaskSource.Request {
    @Override
    public int ways() {
      return split == Split.TRAIN ? sampling.trainWays() : sampling.ways();
    }

    @Override
    public int shots() {
      return Math.max(1, sampling.examples(split).shots());
    }

    @Override
    public int queries() {
      return Math.max(1, sampling.examples(split).queries());
    }

    @Override
    public RandomGenerator random(long number) {
      long seed = split == Split.TRAIN ? sampling.seed() : 0;
      return new SplittableRandom(Seeds.generator(seed, split.name(), number).nextLong());
    }
  }

  /** Asks for the splits that are needed, and tries the first task of one. */
  public OwnTasks(String content, TaskSource source, Loading loading, Sampling sampling) {
    if (!sampling.uneven().equals(Uneven.NONE)
        || loading.resize() != Resize.LANCZOS
        || !loading.treatment().augment().isEmpty()
        || !loading.treatment().mean().isEmpty()) {
      throw new InputException(
          "This data set makes its own tasks, so they cannot be made uneven, resized, augmented or"
              + " normalised. Leave those options out.");
    }
    this.sampling = sampling;
    this.fingerprint = new Fingerprint().add(content).hex();
    Stream.of(Split.values())
        .filter(loading::needs)
        .forEach(split -> splits.put(split, source.tasks(new Asked(split, sampling))));
    Taskset any = splits.values().iterator().next();
    Task first = any.task(0);
    this.form = Form.of(first.supportX(), first.supportY());
    if (!arrays(first).equals(arrays(any.task(0)))) {
      throw new InputException(
          "Task 0 came out differently when it was asked for twice, so a run could not repeat or"
              + " resume. Draw only from the request's random(number).");
    }
    requireApart();
  }

  private static List<PlainArray> arrays(Task task) {
    return List.of(task.supportX(), task.supportY(), task.queryX(), task.queryY());
  }

  private void requireApart() {
    Map<Integer, Split> owners = new HashMap<>();
    splits.forEach(
        (split, tasks) -> {
          for (int each : tasks.classes()) {
            Split other = owners.put(each, split);
            if (other != null && other != split) {
              throw new InputException(
                  "Class %s is in both the %s and the %s split. Give each class to one."
                      .formatted(each, ClassSplit.word(other), ClassSplit.word(split)));
            }
          }
        });
  }

  /** Tells classification from regression. */
  public boolean hasLabels() {
    return form.targets() == 0;
  }

  @Override
  public Description description() {
    return new Description(
        NAME,
        fingerprint,
        form.example(),
        hasLabels() ? sampling.ways() : (int) form.targets(),
        List.of());
  }

  @Override
  public Taskset tasks(Split split) {
    Taskset own = Objects.requireNonNull(splits.get(split), "Only one split was opened.");
    long pool = split == Split.TRAIN ? sampling.poolSize() : 0;
    Taskset checked =
        new Taskset() {
          @Override
          public Task task(long number) {
            long drawn =
                pool == 0
                    ? number
                    : Seeds.generator(sampling.seed(), "pool", number).nextLong(pool);
            Task task = checked(own.task(drawn), drawn, split);
            // A run cuts a head down to the classes that a task names.
            return own.classes().isEmpty() && task.classes().isEmpty()
                ? task.withClasses(IntStream.range(0, task.ways()).boxed().toList())
                : task;
          }

          @Override
          public List<Integer> classes() {
            return own.classes();
          }
        };
    return new SourcedTaskset(checked, this);
  }

  private Task checked(Task task, long number, Split split) {
    String which = "Task %s of the %s split".formatted(number, ClassSplit.word(split));
    for (Form found :
        List.of(Form.of(task.supportX(), task.supportY()), Form.of(task.queryX(), task.queryY()))) {
      if (!found.equals(form)) {
        throw new InputException(
            "%s has %s, but the first support set had %s. Give all one form."
                .formatted(which, found, form));
      }
    }
    int ways = new Asked(split, sampling).ways();
    if (task.supportX().shape().head() == 0 || task.queryX().shape().head() == 0) {
      throw new InputException(which + " has no support example or no query. Give it both.");
    } else if (task.ways() > ways) {
      throw new InputException(
          "%s has %s classes, but the run has %s ways. Raise --ways."
              .formatted(which, task.ways(), ways));
    } else if (Targets.classes(task.queryY()) > task.ways()) {
      throw new InputException(
          which
              + " has a query of a class that its support set lacks. Give each class an example.");
    } else if (arrays(task).stream().anyMatch(OwnTasks::hasNonFinite)) {
      throw new InputException(
          which + " holds a number that is not finite. Mend or leave out that example.");
    }
    return task;
  }

  private static boolean hasNonFinite(PlainArray values) {
    return values.type().isFloating()
        && !Arrays.stream(values.toDoubles()).allMatch(Double::isFinite);
  }
}
