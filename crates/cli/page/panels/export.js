// The program to submit.

import { fill, find, make, setValue } from "../dom.js";
import { gameOf } from "../draft.js";
import { copy } from "../notice.js";
import { Query } from "../query.js";
import { subscribe, update } from "../store.js";
import { badge, capitalised, problemBox, prose } from "../words.js";

const PAUSE = 150;

export function mountExport() {
  const language = find("language", HTMLSelectElement);
  const copyButton = find("copy-program", HTMLButtonElement);
  const region = find("program", HTMLElement);
  let program = "";

  const query = new Query("export", [region], (reply) => {
    copyButton.disabled = Boolean(reply.problem);
    if (reply.problem) return fill(region, problemBox(reply.problem));
    program = reply.program;
    const listing = make("pre", "listing", program);
    listing.tabIndex = 0;
    fill(
      region,
      make("p", "method", make("span", "", ...prose(capitalised(reply.summary))), badge(reply.certainty)),
      listing,
    );
  });

  language.addEventListener("change", () => update({ language: language.value }));
  copyButton.addEventListener("click", () => copy(program, "program"));
  subscribe(({ draft, game }) => {
    setValue(language, draft.language);
    if (game && draft.tab === "export") query.ask({ ...gameOf(draft), language: draft.language }, PAUSE);
    else query.cancel();
    if (!game || region.ariaBusy === "true") copyButton.disabled = true;
  });
}
