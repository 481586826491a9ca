// Heaps of stones. A stone stands for taking it and all after it.

import { make } from "../dom.js";

/** @import { Move, Turn } from "../answers.js" */
/** @import { Figure } from "./figure.js" */

export const MOST_STONES = 400;

/**
 * Every number of the position, if it is made of nothing else.
 * @param {Move} move
 */
export function numbersOf({ parts }) {
  return parts?.every(({ numbers }) => numbers) ? parts.flatMap(({ numbers }) => numbers ?? []) : null;
}

/**
 * There is none unless every move takes from some heap, and leaves as many heaps as there were.
 * @param {Turn} turn
 * @returns {Figure | null}
 */
export function heapsFigure(turn) {
  const heaps = numbersOf(turn);
  if (!heaps?.length || heaps.reduce((total, heap) => total + heap) > MOST_STONES) return null;
  const gestures = turn.options.map((move) => {
    const after = numbersOf(move) ?? [];
    const spots = after.flatMap((left, heap) => (left < (heaps[heap] ?? 0) ? [`${heap}:${left}`] : []));
    return { spots: after.length === heaps.length ? spots : [], move };
  });
  if (gestures.some(({ spots }) => spots.length === 0)) return null;

  const spots = new Map();
  const rows = heaps.map((size, heap) => {
    const name = turn.names.length === heaps.length ? (turn.names[heap] ?? "") : `heap ${heap + 1}`;
    const stones = Array.from({ length: size }, (_, left) => {
      const stone = make("button", "stone");
      stone.ariaLabel = stone.title = `Take ${size - left} from ${name}`;
      spots.set(`${heap}:${left}`, stone);
      return stone;
    });
    const label = make("span", "label code", make("span", "quiet", name), String(size));
    return make("div", "heap", label, make("div", "stones", ...stones));
  });
  const instruction = "Click a stone to take it and those after it.";
  return { element: make("div", "heaps", ...rows), spots, gestures, isEager: false, instruction };
}
