// The Play view: its controls, whose turn it is, and the moves so far.

import { button, fill, find, make } from "../dom.js";
import { positionOf } from "../draft.js";
import { current, subscribe } from "../store.js";
import { badge, problemBox, sketch } from "../words.js";
import { Match } from "./match.js";
import { stage } from "./stage.js";

/** @import { Advice } from "../answers.js" */

const status = find("play-status", HTMLElement);
const region = find("stage", HTMLElement);
const starter = find("starter", HTMLSelectElement);
const side = find("side", HTMLSelectElement);
const [hint, undo] = [find("hint", HTMLButtonElement), find("undo", HTMLButtonElement)];
/** @type {Match | null} */
let match = null;

export function mountPlay() {
  let playing = "";
  subscribe(({ draft, game }) => {
    const wanted = game ? JSON.stringify(positionOf(draft)) : "";
    if (wanted === playing) return;
    match?.stop();
    playing = draft.tab === "play" ? wanted : "";
    side.hidden = !game?.isPartizan;
    if (playing) restart();
  });
  starter.addEventListener("change", restart);
  side.addEventListener("change", restart);
  find("restart", HTMLElement).addEventListener("click", restart);
  undo.addEventListener("click", () => match?.undo());
  hint.addEventListener("click", async () => {
    hint.disabled = true;
    const advice = await match?.advice();
    if (advice) status.append(hintLine(advice));
  });
}

function restart() {
  match?.stop();
  match = new Match(positionOf(current()), starter.value === "you", side.hidden ? null : side.value, redraw);
  match.advance();
}

function redraw() {
  if (!match) return;
  const { turns, problem, isWaiting } = match;
  // The control that had the focus is about to go. The status holds it until there are moves again.
  const hadFocus = [region, status].some((part) => part.contains(document.activeElement));
  fill(status, turns.length > 0 && make("p", "headline", sentence(match)), problem && problemBox(problem));
  fill(region, ...stage(match));
  region.ariaBusy = String(isWaiting && turns.length === 0);
  hint.disabled = isWaiting || !match.isYours() || turns.at(-1)?.result !== null;
  undo.disabled = !match.canUndo;
  const moves = find("history", HTMLElement);
  fill(moves, ...history(match));
  moves.scrollTop = moves.scrollHeight;
  const next = region.querySelector('[tabindex="0"], input, [open] button');
  if (hadFocus) (next instanceof HTMLElement ? next : status).focus({ preventScroll: true });
}

/** @param {Match} shown */
function sentence(shown) {
  const result = shown.turns.at(-1)?.result;
  if (result === "draw") return "The game is a draw.";
  if (result) return (result === "win") === shown.isYours() ? "You win." : "grundy wins.";
  if (shown.isWaiting) return "grundy is thinking…";
  return shown.isYours() ? "Your move." : "grundy could not move.";
}

/** @param {Match} shown */
function history(shown) {
  return shown.turns.map(({ position }, index) => {
    const who = index === 0 ? "Start" : shown.isYours(index - 1) ? "You" : "grundy";
    const remark = shown.guesses.has(index - 1) && make("span", "quiet", "a guess: no best move was found in time");
    return make("li", "", make("span", "quiet", who), make("span", "code", sketch(position)), remark);
  });
}

/** @param {Advice} advice */
function hintLine({ outcome, certainty, best }) {
  const words = {
    win: best === null ? "You can win, but no winning move was found." : "You win by moving to",
    draw: best === null ? "This is a draw." : "You hold the draw by moving to",
    loss: "Every move loses against perfect play.",
    unknown: "Who wins from here is not known.",
  }[outcome ?? "unknown"];
  const move = best !== null && button("chip code", () => match?.advance(best), sketch(best));
  return make("p", "hint", words, move, badge(certainty));
}
