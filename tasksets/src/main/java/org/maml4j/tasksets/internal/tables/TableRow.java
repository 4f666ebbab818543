package org.maml4j.tasksets.internal.tables;

import java.util.List;

/**
 * A row that is not blank.
 *
 * @param number from 1, as a spreadsheet counts; in JSON, its line
 */
record TableRow(int number, List<String> cells) {
  /** Returns a cell by its place from 0. One that a short row lacks is empty. */
  String cell(int place) {
    return place < cells.size() ? cells.get(place) : "";
  }

  int filled() {
    return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  /** Counts the cells up to the last that is not empty. */
  int reach() {
    int reach = cells.size();
    while (reach > 0 && cells.get(reach - 1).isEmpty()) {
      reach--;
    }
    return reach;
  }
}
