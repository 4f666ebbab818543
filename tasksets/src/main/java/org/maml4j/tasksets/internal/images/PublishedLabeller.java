package org.maml4j.tasksets.internal.images;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.maml4j.InputException;
import org.maml4j.tasksets.internal.splits.PublishedClasses;

/**
 * Gives classes their published superclasses, and their published splits where the files name none.
 *
 * @param key turns a class's name into the one that it is published under
 */
public record PublishedLabeller(PublishedClasses published, UnaryOperator<String> key)
    implements ClassLabeller {
  /** Looks classes up by their names. */
  public PublishedLabeller(PublishedClasses published) {
    this(published, name -> name);
  }

  @Override
  public List<RawClass> label(List<RawClass> classes, Consumer<String> warn) {
    List<RawClass> labelled = classes.stream().map(this::label).toList();
    List<RawClass> moved =
        labelled.stream()
            .filter(each -> find(each).filter(place -> place.split() != each.split()).isPresent())
            .toList();
    if (!moved.isEmpty()) {
      warn.accept(
          "The files put classes into other splits than %s does: %s, such as \"%s\". They are followed, so results are not comparable with published ones."
              .formatted(published.title(), moved.size(), moved.get(0).name()));
    }
    int all = published.byName().size();
    if (classes.stream().allMatch(each -> each.split() == null) && classes.size() < all) {
      warn.accept(
          "The files hold only %s of the %s classes of %s."
              .formatted(classes.size(), all, published.title()));
    }
    boolean hasParents =
        published.byName().values().stream().anyMatch(place -> place.parent() != null);
    if (hasParents
        && labelled.stream().map(each -> each.parent() == null).distinct().count() == 1) {
      return labelled;
    }
    // Ren et al.'s loader numbers most superclasses wrongly, which shows in numbers that have no
    // name.
    if (hasParents) {
      warn.accept(
          "The files name no superclass for some classes, so none of their superclasses is used.");
    }
    return labelled.stream().map(each -> each.under(null)).toList();
  }

  private Optional<PublishedClasses.Place> find(RawClass each) {
    return published.find(key.apply(each.name()));
  }

  private RawClass label(RawClass each) {
    if (each.split() != null) {
      return find(each).map(place -> each.under(place.parent())).orElse(each);
    }
    PublishedClasses.Place place =
        find(each)
            .orElseThrow(
                () ->
                    new InputException(
                        "Class \"%s\" is not in %s, so it has no split. Remove it, or read your own classes with --dataset folder."
                            .formatted(each.name(), published.title())));
    return new RawClass(each.name(), place.split(), each.images(), place.parent());
  }
}
