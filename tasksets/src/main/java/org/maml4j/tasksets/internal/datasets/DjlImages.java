package org.maml4j.tasksets.internal.datasets;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.training.dataset.RandomAccessDataset;
import ai.djl.training.dataset.Record;
import ai.djl.translate.TranslateException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.internal.torch.DjlSwitch;
import org.maml4j.internal.torch.Torch;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageSource;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/**
 * A DJL data set's records, each an image and a label. They are read once, on one thread, as DJL
 * promises no more.
 *
 * @param classNames by label; if empty, the labels are the names
 */
public record DjlImages(RandomAccessDataset dataset, List<String> classNames)
    implements DataSet.Opener {
  private static final String NAME = "djl";

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    sampling.requireClassification();
    // The manager comes first: it loads the engine with tracking turned off.
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      if (loading.offline()) {
        DjlSwitch.OFFLINE.during(this::prepare);
      } else {
        prepare();
      }
      return read(manager, loading, sampling);
    }
  }

  private RandomAccessDataset prepare() {
    try {
      dataset.prepare();
      return dataset;
    } catch (IOException | TranslateException e) {
      throw new InputException("The DJL data set cannot be prepared: " + Causes.of(e) + ".", e);
    }
  }

  private DataSet read(NDManager manager, Loading loading, Sampling sampling) {
    Map<String, List<Picture>> images = new HashMap<>();
    Map<Long, String> faults = new TreeMap<>();
    ImageFormat format = null;
    long total = dataset.size();
    for (long i = 0; i < total; i++) {
      loading.progress().update("Reading " + NAME, i, total);
      try (NDManager scope = manager.newSubManager()) {
        Record record = dataset.get(scope, i);
        ImageArray image = ImageArray.of("Record " + i, plain(record.getData().head()), 0);
        if (format == null) {
          format = loading.formatOr(image.format(Photographs.FORMAT.extent().height()));
        }
        images
            .computeIfAbsent(className(record, i), unused -> new ArrayList<>())
            .add(image.image(0, format));
      } catch (IOException e) {
        faults.put(i, "Record " + i + " cannot be read: " + Causes.of(e) + ".");
      }
    }
    loading.progress().update("Reading " + NAME, total, total);
    if (!faults.isEmpty()) {
      if (!loading.skipBadImages()) {
        throw ImageSource.unreadable(faults.values());
      }
      loading.progress().warn("Skipped " + ImageSource.listing(faults.values()));
    }
    if (format == null) {
      throw new InputException("The DJL data set has no images. Check where it reads them from.");
    }
    return Photographs.inMemory(NAME, images, format, loading, sampling);
  }

  private static PlainArray plain(NDArray image) {
    DataType type = image.getDataType();
    return PlainArray.of(
        type == DataType.UINT8
            ? image
            : image.toType(type.isFloating() ? DataType.FLOAT32 : DataType.INT64, false));
  }

  private String className(Record record, long number) {
    double[] label =
        record.getLabels().isEmpty()
            ? new double[0]
            : record.getLabels().head().toType(DataType.FLOAT64, false).toDoubleArray();
    if (label.length != 1 || label[0] != Math.rint(label[0])) {
      throw new InputException(
          "The label of record " + number + " is not one whole number. Label images by class.");
    }
    long index = (long) label[0];
    if (classNames.isEmpty()) {
      return Long.toString(index);
    }
    if (index < 0 || index >= classNames.size()) {
      throw new InputException(
          "Record %s has the label %s, but %s class names were given. Give one for each label."
              .formatted(number, index, classNames.size()));
    }
    return classNames.get((int) index);
  }
}
