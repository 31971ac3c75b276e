// A spreadsheet's keys for moving about.

/** @typedef {{row: number, column: number}} Place Counted from 0, in the order shown. */

/**
 * Where the key leads, or undefined if it is no such key or Tab would leave the grid.
 * @param {KeyboardEvent} event
 * @param {Place} from
 * @param {Place} last
 * @param {number} page
 * @returns {Place | undefined}
 */
export function moved(event, { row, column }, last, page) {
  const far = event.ctrlKey || event.metaKey ? Infinity : 1;
  const back = event.shiftKey ? -1 : 1;
  /** @type {Record<string, [number, number] | undefined>} */
  const steps = {
    ArrowUp: [-far, 0],
    ArrowDown: [far, 0],
    ArrowLeft: [0, -far],
    ArrowRight: [0, far],
    PageUp: [-page, 0],
    PageDown: [page, 0],
    Home: [far === 1 ? 0 : -far, -Infinity],
    End: [far === 1 ? 0 : far, Infinity],
    Enter: [back, 0],
    Tab: column + back < 0 || column + back > last.column ? undefined : [0, back],
  };
  const step = steps[event.key];
  const within = (/** @type {number} */ value, /** @type {number} */ most) =>
    Math.max(0, Math.min(value, most));
  return step && { row: within(row + step[0], last.row), column: within(column + step[1], last.column) };
}
