// Which draft is open: it comes from a link, the gallery or storage, and is saved at every change.

import { BLANK } from "./draft.js";
import { readLink } from "./link.js";
import { notify } from "./notice.js";
import { allSaved, forget, lastOpen, markOpen, save, unsaved } from "./saved.js";
import * as store from "./store.js";
import { capitalised } from "./words.js";

/** @import { Starter } from "./answers.js" */
/** @import { Saved } from "./saved.js" */

/** A change to one of these makes a game of the gallery a draft of one's own. */
const WRITTEN = /** @type {const} */ (["title", "rules", "settings", "claim"]);

let record = unsaved(BLANK, false);
let isSaveFailing = false;

/** @param {Starter | undefined} first What to open for a newcomer. */
export function openDesk(first) {
  store.subscribe(({ draft }) => {
    if (draft === record.draft) return;
    const isEdited = WRITTEN.some((field) => draft[field] !== record.draft[field]);
    record = { ...record, draft, isKept: record.isKept || isEdited };
    saveRecord();
  });
  addEventListener("hashchange", followLink);
  addEventListener("beforeunload", (event) => {
    if (isSaveFailing && record.isKept) event.preventDefault();
  });
  const last = lastOpen();
  if (last) openSaved(last);
  else if (first) openStarter(first);
  else store.open(BLANK);
  followLink();
}

export function openKey() {
  return record.key;
}

/** @param {Starter} starter */
export function openStarter({ title, rules, position }) {
  openSaved(unsaved({ ...BLANK, title: capitalised(title), rules, position }, false));
}

/** @param {Saved} next */
export function openSaved(next) {
  if (isSaveFailing && record.isKept && !confirm("The open draft could not be saved. Replace it?")) return;
  if (!record.isKept && record.key !== next.key) forget(record);
  record = next;
  if (next.savedAt === 0) saveRecord();
  else markOpen(next);
  store.open(record.draft);
}

function saveRecord() {
  const saved = save(record);
  if (!saved && !isSaveFailing) notify("This browser would not save the draft. Copy its link to keep it.");
  isSaveFailing = !saved;
  record = saved ?? record;
}

/** The fragment is then dropped, so that a reload brings back later edits and not the link. */
function followLink() {
  if (!location.hash) return;
  const draft = readLink(location.hash);
  history.replaceState(null, "", location.pathname);
  if (typeof draft === "string") return notify(draft);
  const hadEdits = record.isKept && record.draft.rules !== draft.rules;
  const same = allSaved().find((saved) => JSON.stringify(saved.draft) === JSON.stringify(draft));
  openSaved(same ?? unsaved(draft, true));
  if (hadEdits && !isSaveFailing) notify("Opened the link. Your earlier draft is under Games.");
}
