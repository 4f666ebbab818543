import java.io.File;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.experiments.plugin.PluginOptions;

/** MAML with a scaled inner loss, which check_spark.py can hold in the middle of a step. */
public final class Trapped implements AlgorithmPlugin {
  @Override
  public String name() {
    return "trapped";
  }

  @Override
  public Map<String, Object> options() {
    return Map.of("scale", 1.0);
  }

  @Override
  public Algorithm create(PluginOptions options) {
    double scale = options.number("scale");
    return new Algorithm() {
      @Override
      public TaskModel adapt(Episode episode) {
        Learner learner = episode.learner();
        learner.adapt(episode.supportLoss(learner).mul(scale));
        return episode.model(learner);
      }

      @Override
      public Parameters metaGradient(TrainingEpisode episode) {
        passTrap(episode.iteration());
        return Algorithm.super.metaGradient(episode);
      }
    };
  }

  /**
   * Signs in. The first to find this iteration's trap takes it, and waits until that is removed.
   */
  private static void passTrap(long iteration) {
    String traps = System.getenv("TRAPS");
    long pid = ProcessHandle.current().pid();
    new File(traps, "seen." + pid).mkdir();
    File caught = new File(traps, "caught-" + iteration + "." + pid);
    if (new File(traps, "trap-" + iteration).renameTo(caught)) {
      while (caught.exists()) {
        LockSupport.parkNanos(10_000_000);
      }
    }
  }
}
