// The script inside an HTML report.
import { all } from "./view/dom.js";
import { Pictures } from "./view/pictures.js";
import { Player } from "./view/player.js";

for (const report of all(document, ".report")) new Player(report, new Pictures(report)).restart();
