// What would otherwise pass unjudged, or not be deployed, without a word from kustomize.
import { historiesOf, within } from '@yurt-toolkit/core/engine';
import { quote, textAt } from '@yurt-toolkit/core/model';
import { definitions, isWorkloadKind } from '@yurt-toolkit/schemas';
import { basename } from '../paths.js';
import { nodesIn } from './graph.js';
import type { Outcome, Overlay } from './overlay.js';
import { missedResource } from './patch-faults.js';
import type { PlacedFinding } from './placed-finding.js';

const workloads = ['Deployment', 'StatefulSet'];

export function unjudgedIn({ overlay, build, obstacle, isRefused }: Outcome): PlacedFinding[] {
  const found = [
    ...resourcesLeftOut(overlay),
    ...(build ? unmatchedPatches(overlay) : []),
    ...((build ?? obstacle) ? overlay.findings : []),
  ];
  if (obstacle === undefined || isRefused) return found;
  const message = `This was not built, since ${obstacle}, so its resources are checked only in part. Pipe its build into "kubectl yurt validate -f -".`;
  return [...found, { rule: 'not-built', place: overlay.node.place, message }];
}

function resourcesLeftOut({ node, leftOutOf }: Overlay): PlacedFinding[] {
  return nodesIn(node).flatMap((one) =>
    leftOutOf(one).map((path) => ({
      rule: 'resource-left-out',
      place: within(one.place, 'resources'),
      message: `${quote(basename(path))} is beside this kustomization, but nothing deploys it. Add it to "resources", or move it away.`,
    })),
  );
}

/** A component or a selector is meant for whatever happens to be there, so only names are judged. */
function unmatchedPatches({ node }: Overlay): PlacedFinding[] {
  if (node.charts.length > 0 || node.hasReplacements || node.obstacles.length > 0) return [];
  const histories = historiesOf(node);
  const layers = histories.flatMap((history) => history.layers);
  const applied = new Set(layers.map(({ written }) => written.document));
  const patches = nodesIn(node).flatMap((one) =>
    one.fields.kind === 'Component' ? [] : one.patches,
  );
  return [...new Set(patches)].flatMap(({ target, documents, targetPlace }) => {
    const [kind, name] = [textAt(target, ['kind']), textAt(target, ['name'])];
    const isApplied =
      documents.length === 0 || documents.some(({ document }) => applied.has(document));
    if (name === undefined || !targetPlace || isApplied) return [];
    // A workload that has become a set leaves its patches behind.
    const set = workloads.includes(kind ?? '')
      ? histories.find((one) => isWorkloadKind(one.kind) && one.names.includes(name))
      : undefined;
    if (!set && !definitions.some((definition) => definition.kind === kind)) return [];
    const advice = set
      ? `${quote(name)} is a ${set.kind}, so aim the patch at that kind and its template.`
      : `Check the name ${quote(name)}, and the rest of the target.`;
    const message = `This target matches no ${kind ?? ''} of the build, so the patch changes nothing. ${advice}`;
    const related = missedResource(node, kind, name);
    return { rule: 'patch-matches-nothing', place: targetPlace, message, related };
  });
}
