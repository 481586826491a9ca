// Puts the page together.

import { gallery } from "./api.js";
import { openDesk } from "./desk.js";
import { find } from "./dom.js";
import { mountEditor } from "./editor/editor.js";
import { writeLink } from "./link.js";
import { copy, notify } from "./notice.js";
import { mountCheck } from "./panels/check.js";
import { mountExport } from "./panels/export.js";
import { mountGallery } from "./panels/gallery.js";
import { mountGame } from "./panels/game.js";
import { mountOptions } from "./panels/options.js";
import { mountTabs } from "./panels/tabs.js";
import { mountTheme } from "./panels/theme.js";
import { mountTheorem } from "./panels/theorem.js";
import { mountVerdict } from "./panels/verdict.js";
import { mountPlay } from "./play/play.js";
import { current } from "./store.js";
import { mountTable } from "./table/table.js";

mountTheme();
mountEditor();
mountGame();
mountTabs();
mountTable();
mountVerdict();
mountOptions();
mountTheorem();
mountPlay();
mountCheck();
mountExport();
find("copy-link", HTMLElement).addEventListener("click", () => copy(writeLink(current()), "link"));

const games = await gallery();
if (games.problem) notify("The games could not be loaded. Is grundy serve still running?");
mountGallery(games.problem ? null : games);
openDesk(games.problem ? undefined : games.first);
