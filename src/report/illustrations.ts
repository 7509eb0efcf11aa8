import type { Figure } from "../base/figure.js";
import type { Report, Result } from "../base/report.js";
import { type Exhibit, exhibitsOf, leadingExhibit } from "./exhibits.js";
import { drawGraph } from "./pictures/graph.js";
import { appliesTo, type Marks, momentOf } from "./pictures/marks.js";
import type { Picture } from "./pictures/picture.js";
import { drawEstimates, drawSeries } from "./pictures/plots.js";
import { drawTimeline, isTimed } from "./pictures/timeline.js";

const MOST_ESTIMATES = 24;

/** An exhibit's marks at the end of its run, which is where a fault shows. */
function finalMarks({ scope, elements, witness }: Exhibit): Marks {
  return { scope, faults: elements, ...(witness && momentOf(witness, witness.steps.length)) };
}

/** A picture with what stands around it. */
export interface Illustration {
  picture: Picture;
  /** The figure that it shows, if it is not drawn from the results. */
  figure?: Figure;
  /** For a timeline, the index of its exhibit. */
  exhibit?: number;
}

/** All pictures of a Report whose graphs have been arranged. */
export function illustrationsOf(report: Report): Illustration[] {
  const exhibits = exhibitsOf(report);
  const leading = leadingExhibit(exhibits);
  const marks = leading && finalMarks(leading);
  const { figures = [] } = report;
  const graphs = figures
    .filter((figure) => figure.kind === "graph")
    .map((figure) => ({
      figure,
      picture: drawGraph(figure, marks && appliesTo(marks, figure.scope) ? marks : undefined),
    }));
  const timelines = exhibits.flatMap(({ witness, message }, exhibit) =>
    witness && isTimed(witness) ? { exhibit, picture: drawTimeline(`Timeline: ${message}`, witness) } : [],
  );
  const plots = figures
    .filter((figure) => figure.kind === "series")
    .map((figure) => ({ figure, picture: drawSeries(figure) }));
  const estimates = plots.length > 0 ? [] : estimatesOf(report.results).map((picture) => ({ picture }));
  const isBare = plots.length + estimates.length === 0 && graphs.every(({ figure }) => figure.nodes.length === 0);
  return [...timelines, ...plots, ...(isBare ? exactProbabilities(report.results) : estimates), ...graphs];
}

/** What can be shown of a chain that is too large to draw. */
function exactProbabilities(results: Result[]): Illustration[] {
  const found = results.filter(({ property, value }) => /\b[PS]\s*=\s*\?/.test(property) && typeof value === "number");
  return found.length > 1 && found.length <= MOST_ESTIMATES ? [{ picture: drawEstimates("Probabilities", found) }] : [];
}

/** Probabilities and other numbers are plotted apart, since one scale would not suit both. */
function estimatesOf(results: Result[]): Picture[] {
  const estimates = results.filter(({ interval }) => interval);
  if (estimates.length > MOST_ESTIMATES) return [];
  const small = estimates.filter(({ interval }) => interval![0] >= 0 && Number(interval![1]) <= 1);
  const groups = {
    "Estimates between 0 and 1": small,
    Estimates: estimates.filter((result) => !small.includes(result)),
  };
  return Object.entries(groups).flatMap(([title, group]) =>
    group.length > 0 ? drawEstimates(`${title}, with their intervals`, group) : [],
  );
}
