// The options of the selected position, their mex, and which of them win.

import { button, fill, find, make } from "../dom.js";
import { positionOf } from "../draft.js";
import { Query } from "../query.js";
import { goTo, subscribe } from "../store.js";
import { markOptions } from "../table/table.js";
import { badge, counted, shortened, sketch } from "../words.js";

/** @import { Option, Side } from "../answers.js" */

const PAUSE = 60;
const MOST_VALUES_SHOWN = 24;
const EFFECTS = { win: "wins", draw: "draws", loss: "loses" };

export function mountOptions() {
  const region = find("options", HTMLElement);
  let hasStart = false;
  const query = new Query("options", [region], (reply) => {
    const hadFocus = region.contains(document.activeElement);
    if (reply.problem) fill(region, make("h3", "", "Options"), make("p", "quiet", "None can be shown."));
    else fill(region, ...reply.sides.flatMap(side));
    // The cells of the table are typed positions, which under `start` are not those that moves lead to.
    const sides = reply.problem || hasStart ? [] : reply.sides;
    markOptions(sides.flatMap(({ options }) => options.map(({ position }) => position)));
    if (hadFocus) (region.querySelector("button") ?? find("position", HTMLElement)).focus();
  });
  subscribe(({ draft, game }) => {
    hasStart = game?.hasStart ?? false;
    if (game && draft.tab === "explore") query.ask(positionOf(draft), PAUSE);
    else query.cancel();
    if (game && region.ariaBusy === "true") markOptions([]);
  });
}

/** @param {Side} side */
function side({ player, options, isComplete, mex }) {
  const wins = options.filter(({ result }) => result?.value === "win");
  const others = options.filter((option) => !wins.includes(option));
  const unknown = options.filter(({ result }) => !result).length;
  const tally = [
    `${isComplete ? "" : "The first "}${counted(options.length, "move")}`,
    `${wins.length} winning`,
    ...(unknown ? [`${unknown} not settled in time`] : []),
  ];
  return [
    make("h3", "", player ? `${player}’s options` : "Options"),
    make("p", "quiet small", options.length ? tally.join(", ") : "There is no move."),
    mex && make("p", "mex", make("span", "code", `mex {${values(options)}} = ${mex.value}`), badge(mex.certainty)),
    make("ul", "options", ...[...wins, ...others].map(item)),
  ];
}

/** @param {Option[]} options */
function values(options) {
  const distinct = [...new Set(options.map(({ grundy }) => grundy?.value ?? ""))];
  distinct.sort((one, other) => one.length - other.length || one.localeCompare(other));
  const shown = distinct.slice(0, MOST_VALUES_SHOWN).map(shortened);
  return [...shown, ...(distinct.length > shown.length ? ["…"] : [])].join(", ");
}

/** @param {Option} option */
function item({ position, result, grundy }) {
  const isGuess = result?.certainty === "conjectured" || grundy?.certainty === "conjectured";
  const choice = button(
    `option ${result?.value ?? ""}`,
    () => goTo(position),
    make("span", "code grow", sketch(position)),
    isGuess && badge("conjectured"),
    grundy && make("span", "code quiet", `g = ${shortened(grundy.value)}`),
    make("span", "effect", result ? EFFECTS[result.value] : "unknown"),
  );
  if (result) choice.title = `This move ${EFFECTS[result.value]} (${result.certainty}).`;
  return make("li", "", choice);
}
