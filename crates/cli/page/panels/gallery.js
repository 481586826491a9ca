// The dialog of drafts and of games to start from.

import { openKey, openSaved, openStarter } from "../desk.js";
import { button, fill, find, make } from "../dom.js";
import { allSaved, forget } from "../saved.js";
import { capitalised, prose } from "../words.js";

/** @import { Gallery, Starter } from "../answers.js" */
/** @import { Saved } from "../saved.js" */

const dialog = find("gallery", HTMLDialogElement);

/** @param {Gallery | null} games */
export function mountGallery(games) {
  const show = () => {
    const drafts = allSaved().filter(({ isKept }) => isKept);
    fill(
      find("shelves", HTMLElement),
      shelf(
        "Your drafts",
        drafts.map((saved) => draftItem(saved, show)),
      ),
      games && shelf("Classics", [games.first, ...games.classics].map(starterItem)),
      games && shelf("Contest problems", games.problems.map(starterItem)),
    );
  };
  find("open-gallery", HTMLElement).addEventListener("click", () => {
    show();
    dialog.showModal();
  });
}

/**
 * @param {string} heading
 * @param {HTMLElement[]} items
 */
function shelf(heading, items) {
  return items.length > 0 && make("section", "", make("h3", "", heading), make("ul", "shelf", ...items));
}

/**
 * @param {string} title
 * @param {string} summary
 * @param {() => void} open
 */
function tile(title, summary, open) {
  const choose = () => {
    dialog.close();
    open();
  };
  const heading = make("strong", "", capitalised(title));
  return button("tile", choose, heading, make("span", "quiet small", ...prose(capitalised(summary))));
}

/** @param {Starter} starter */
function starterItem(starter) {
  const open = () => openStarter(starter);
  return make("li", "", tile(starter.title, starter.summary, open));
}

/**
 * @param {Saved} saved
 * @param {() => void} redraw
 */
function draftItem(saved, redraw) {
  const { title } = saved.draft;
  const isOpen = saved.key === openKey();
  const when = new Date(saved.savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const remove = () => {
    if (!confirm(`Delete the draft “${title}”?`)) return;
    forget(saved);
    redraw();
    dialog.querySelector("button")?.focus();
  };
  const open = () => (isOpen ? undefined : openSaved(saved));
  return make(
    "li",
    "",
    tile(title, isOpen ? "open now" : when, open),
    !isOpen && button("link small", remove, "Delete"),
  );
}
