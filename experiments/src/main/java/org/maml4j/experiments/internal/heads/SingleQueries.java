package org.maml4j.experiments.internal.heads;

import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;

/** An algorithm whose models get one query at a time, so that no other query can help. */
public record SingleQueries(Algorithm algorithm) implements Algorithm {
  @Override
  public Map<String, PlainArray> init(Setup setup) {
    return algorithm.init(setup);
  }

  @Override
  public TaskModel adapt(Episode episode) {
    TaskModel model = algorithm.adapt(episode);
    return queries -> {
      NDList answers = new NDList();
      for (int i = 0; i < queries.shape().head(); i++) {
        answers.add(model.outputs(queries.rows(i)));
      }
      return NDArrays.concat(answers);
    };
  }
}
