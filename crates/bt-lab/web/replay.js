// The report's replays.

import { choice, remark } from "btlab/dom.js";
import { lastChampions } from "btlab/scores.js";
import { Viewer } from "btlab/viewer.js";

/** @param {ReportData} report */
export function replaySection(report) {
  const recordings = report.recordings.filter(({ replay }) => replay.frames > 0);
  if (recordings.length === 0) return remark("There is no replay: the game records none, or report_trials is 0.");
  const [viewer, names, chosen] = [new Viewer(), recordings.map((recording) => recording.name), [0, 1]];
  const show = (/** @type {number} */ side, /** @type {number} */ index) => {
    chosen[side] = index;
    viewer.show(chosen.flatMap((index) => recordings[index] ?? []));
  };
  viewer.load(recordings);
  show(0, 0);
  if (names.length > 1) {
    viewer.controls.append(
      choice("Watch", names, (index) => show(0, index)).element,
      choice("Beside it", [...names, "nothing"], (index) => show(1, index), 1).element,
    );
  }
  return [
    remark(
      `One trial of “${recordings[0].case}”, with the seed ${recordings[0].seed} for every tree. Click an agent to follow it.`,
      lastChampions(report),
    ),
    viewer.keys,
    viewer.controls,
    viewer.transport,
    viewer.stage,
  ];
}
