// The user's own claim about the game.

import { button, fill, find, make, setValue } from "../dom.js";
import { gameOf } from "../draft.js";
import { Query } from "../query.js";
import { subscribe, update } from "../store.js";
import { badge, problemBox, prose, shortened, stepList } from "../words.js";

/** @import { Check } from "../answers.js" */

const PAUSE = 250;

export function mountCheck() {
  const subject = find("subject", HTMLSelectElement);
  const claim = find("claim", HTMLInputElement);
  const region = find("checked", HTMLElement);
  const query = new Query("check", [region], (reply) => {
    fill(region, ...(reply.problem ? [problemBox(reply.problem)] : [headline(reply), stepList(reply.steps)]));
  });
  subject.addEventListener("change", () => update({ subject: subject.value }));
  claim.addEventListener("input", () => update({ claim: claim.value }));
  subscribe(({ draft, game }) => {
    setValue(subject, draft.subject);
    setValue(claim, draft.claim);
    if (!game || draft.tab !== "check") return query.cancel();
    const [first = "n"] = /\*?\w+/.exec(game.arguments) ?? [];
    const term = first.startsWith("*") ? `sum(${first.slice(1)})` : first;
    claim.placeholder = draft.subject === "losing" ? `${term} % 3 == 0` : `${term} % 3`;
    if (draft.claim.trim()) return query.ask({ ...gameOf(draft), subject: draft.subject, claim: draft.claim }, PAUSE);
    query.cancel();
    const advice = `Write a Python expression over \`${game.arguments}\`. grundy tries to prove it, or finds its smallest counterexample.`;
    fill(region, make("p", "quiet", ...prose(advice)));
  });
}

/** @param {Check} check */
function headline({ result, counterexample: position }) {
  if (result === "proved") return make("p", "headline", "The claim is true.", badge("proved"));
  if (result === "undecided") return make("p", "headline", "The claim is undecided.");
  if (position === null) return make("p", "headline", "The claim is false.");
  const look = () => update({ position, noStart: false, tab: "explore" });
  return make("p", "headline", "The claim is false, first at", button("chip code", look, shortened(position)));
}
