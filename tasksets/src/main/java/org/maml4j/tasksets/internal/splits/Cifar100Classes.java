package org.maml4j.tasksets.internal.splits;

/** The two splits of CIFAR-100's classes. */
public final class Cifar100Classes {
  /** By Oreshkin et al. (2018): whole superclasses. */
  public static final PublishedClasses FC100 =
      PublishedClasses.parse(
          "FC100",
          """
          train fish aquarium_fish flatfish ray shark trout;
          train flowers orchid poppy rose sunflower tulip;
          train food_containers bottle bowl can cup plate;
          train fruit_and_vegetables apple mushroom orange pear sweet_pepper;
          train household_electrical_devices clock keyboard lamp telephone television;
          train household_furniture bed chair couch table wardrobe;
          train large_man-made_outdoor_things bridge castle house road skyscraper;
          train large_natural_outdoor_scenes cloud forest mountain plain sea;
          train reptiles crocodile dinosaur lizard snake turtle;
          train trees maple_tree oak_tree palm_tree pine_tree willow_tree;
          train vehicles_1 bicycle bus motorcycle pickup_truck train;
          train vehicles_2 lawn_mower rocket streetcar tank tractor;
          val large_carnivores bear leopard lion tiger wolf;
          val large_omnivores_and_herbivores camel cattle chimpanzee elephant kangaroo;
          val non-insect_invertebrates crab lobster snail spider worm;
          val small_mammals hamster mouse rabbit shrew squirrel;
          test aquatic_mammals beaver dolphin otter seal whale;
          test insects bee beetle butterfly caterpillar cockroach;
          test medium_mammals fox porcupine possum raccoon skunk;
          test people baby boy girl man woman;
          """,
          name -> name);

  /** By Bertinetto et al. (2019). */
  public static final PublishedClasses CIFAR_FS =
      PublishedClasses.holdingOut(
          "CIFAR-FS",
          FC100.byName().keySet(),
          PublishedClasses.among(
              """
              beaver beetle butterfly camel cattle crab crocodile flatfish lamp maple_tree motorcycle
              otter sea shark television tractor
              """),
          PublishedClasses.among(
              """
              baby bed bicycle chimpanzee fox leopard man pickup_truck plain poppy rocket rose snail
              sweet_pepper table telephone wardrobe whale woman worm
              """));

  private Cifar100Classes() {}
}
