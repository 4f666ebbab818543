package org.maml4j.experiments.internal.catalog;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.algorithms.Anil;
import org.maml4j.algorithms.BaselinePlusPlus;
import org.maml4j.algorithms.Boil;
import org.maml4j.algorithms.Cavia;
import org.maml4j.algorithms.CosFace;
import org.maml4j.algorithms.ExactMaml;
import org.maml4j.algorithms.FirstOrderMaml;
import org.maml4j.algorithms.ImplicitMaml;
import org.maml4j.algorithms.Kfo;
import org.maml4j.algorithms.MamlPlusPlus;
import org.maml4j.algorithms.MatchingNet;
import org.maml4j.algorithms.MetaBaseline;
import org.maml4j.algorithms.MetaCurvature;
import org.maml4j.algorithms.MetaOptNet;
import org.maml4j.algorithms.MetaSgd;
import org.maml4j.algorithms.Pretrain;
import org.maml4j.algorithms.ProtoMaml;
import org.maml4j.algorithms.ProtoNet;
import org.maml4j.algorithms.R2d2;
import org.maml4j.algorithms.RelationNet;
import org.maml4j.algorithms.Reptile;
import org.maml4j.algorithms.Unicorn;
import org.maml4j.models.internal.Cnn4;
import org.maml4j.models.internal.Cnn5;
import org.maml4j.models.internal.CosineMlp;
import org.maml4j.models.internal.Mlp;
import org.maml4j.models.internal.OmniglotCnn;
import org.maml4j.models.internal.OmniglotFc;
import org.maml4j.models.internal.ReptileCnn;
import org.maml4j.models.internal.ResNet12;
import org.maml4j.models.internal.ResNets;
import org.maml4j.models.internal.Weighted;
import org.maml4j.models.internal.WideResNet;
import org.maml4j.rl.MamlPg;
import org.maml4j.rl.MamlTrpo;
import org.maml4j.rl.Promp;
import org.maml4j.spec.Spec;
import org.maml4j.tasksets.internal.datasets.CifarFs;
import org.maml4j.tasksets.internal.datasets.Cub;
import org.maml4j.tasksets.internal.datasets.Fc100;
import org.maml4j.tasksets.internal.datasets.Glyphs;
import org.maml4j.tasksets.internal.datasets.MetaAlbum;
import org.maml4j.tasksets.internal.datasets.MiniImageNet;
import org.maml4j.tasksets.internal.datasets.Omniglot;
import org.maml4j.tasksets.internal.datasets.OwnFolder;
import org.maml4j.tasksets.internal.datasets.OwnTable;
import org.maml4j.tasksets.internal.datasets.OwnVectors;
import org.maml4j.tasksets.internal.datasets.Sinusoid;
import org.maml4j.tasksets.internal.datasets.TieredImageNet;

/** The built-in methods, data sets and networks, in the order in which the help lists them. */
public final class Catalog {
  private static final List<Spec<?>> BUILT_IN =
      Stream.of(
              List.of(
                  ExactMaml.SPEC,
                  FirstOrderMaml.SPEC,
                  Anil.SPEC,
                  MetaSgd.SPEC,
                  MetaCurvature.SPEC,
                  MamlPlusPlus.SPEC,
                  Reptile.SPEC,
                  ImplicitMaml.SPEC,
                  Boil.SPEC,
                  Cavia.SPEC,
                  Kfo.SPEC,
                  ProtoMaml.SPEC,
                  Unicorn.SPEC,
                  ProtoNet.SPEC,
                  MatchingNet.SPEC,
                  RelationNet.SPEC,
                  R2d2.SPEC,
                  MetaOptNet.SPEC,
                  Pretrain.SPEC,
                  BaselinePlusPlus.SPEC,
                  MetaBaseline.SPEC,
                  CosFace.SPEC,
                  MamlTrpo.SPEC,
                  Promp.SPEC,
                  MamlPg.SPEC,
                  LinearProbe.METHOD,
                  Omniglot.SPEC,
                  MiniImageNet.SPEC,
                  CifarFs.SPEC,
                  Fc100.SPEC,
                  Cub.SPEC,
                  TieredImageNet.SPEC,
                  MetaAlbum.SPEC,
                  OwnFolder.SPEC,
                  OwnTable.SPEC,
                  OwnVectors.SPEC,
                  Glyphs.SPEC,
                  Sinusoid.SPEC,
                  LinearProbe.DATA,
                  OmniglotFc.SPEC,
                  OmniglotCnn.SPEC,
                  Cnn4.SPEC,
                  Cnn5.SPEC,
                  ReptileCnn.SPEC,
                  ResNet12.SPEC),
              ResNets.SPECS,
              Environments.BUILT_IN,
              List.of(
                  WideResNet.SPEC,
                  Mlp.SPEC,
                  CosineMlp.SPEC,
                  Weighted.SPEC,
                  Environments.MODEL,
                  LinearProbe.MODEL))
          .<Spec<?>>flatMap(List::stream)
          .toList();

  private Catalog() {}

  /** Returns those of one kind. */
  public static <S> List<S> all(Class<S> kind) {
    return BUILT_IN.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Returns the one of this kind and name, unless it would have to come from a plugin. */
  public static <S extends Spec<S>> Optional<S> find(Class<S> kind, String name) {
    return all(kind).stream().filter(spec -> spec.name().equals(name)).findFirst();
  }
}
