// The main page: four panels that follow one clock and one selection.
import { startControls } from "./controls.js";
import { startCurves } from "./curves.js";
import { startEvents } from "./events.js";
import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startNotes } from "./notes.js";
import { startPlan } from "./plan.js";
import { startReplay } from "./replay.js";
import { startWhatIf } from "./whatif.js";
import { startWhy } from "./why.js";

startReplay();
startControls();
startList();
startCurves();
startPlan();
startWhatIf();
startWhy();
startEvents();
startNotes();
startKeys();
