import { builtIn, type ClusterClient } from '@yurt-toolkit/cluster';
import { checkObject } from '@yurt-toolkit/core/engine';
import type { Scope } from '@yurt-toolkit/core/kinds';
import { isLabelValue } from '@yurt-toolkit/core/kubernetes';
import { type LiveObject, without } from '@yurt-toolkit/core/live';
import {
  count,
  desiredPoolLabel,
  type Finding,
  nodeLabel,
  quote,
  quoteSome,
  type RuleId,
} from '@yurt-toolkit/core/model';
import type { KindDefinition, Resource, Target } from '@yurt-toolkit/schemas';
import { describeFinding, isRefusable, readResource } from '../controllers/shared/index.js';
import { poolOf } from '../controllers/shared/nodes.js';
import type { Admission, Verdict } from './admission.js';

/** Errors to an author that only draw a warning here, such as an unknown field that a patch sets. */
const passedOver: ReadonlySet<RuleId> = new Set([
  'unknown-field',
  'misplaced-field',
  'field-of-other-api-version',
  'field-of-other-release',
  'field-of-other-kubernetes',
  'membership-label-in-pool',
]);

const mostReasons = 5;
/** Within the time that the API server waits for us. */
export const withinDeadline = { retries: 0, timeoutMilliseconds: 8000 };

/** What a write is judged by, and among. */
interface Context {
  readonly target: Target;
  readonly scope: Scope;
}

/** Denies what cannot run and illegal updates, and warns of whatever else an author would see. */
export function judgeWrite(admission: Admission, context: Context): Verdict {
  const { object, old, definition } = admission;
  // No update is illegal that replaces something which could not run.
  const before = old && obstaclesTo(old, definition, context);
  const previous = before?.obstacles.length === 0 ? before.resource : undefined;
  const { obstacles } = obstaclesTo(object, definition, context, previous);

  const reasons = new Set(obstacles.map(describeFinding));
  const written = without(object, ['status']);
  const remarks = findingsOf(written, context, previous).map(describeFinding);
  const warnings = [...new Set(remarks)].filter((remark) => !reasons.has(remark));
  if (reasons.size === 0) return { warnings };
  const shown = [...reasons].slice(0, mostReasons);
  if (reasons.size > mostReasons) shown.push(`And ${reasons.size - mostReasons} more.`);
  return { denial: shown.join('\n'), warnings };
}

/** Unknown fields are dropped first, or the rules would take a misspelt one for what was meant. */
function obstaclesTo(
  object: LiveObject,
  definition: KindDefinition,
  context: Context,
  previous?: Resource,
): { readonly resource?: Resource; readonly obstacles: readonly Finding[] } {
  const target = { ...context.target, keepsUnknownFields: false };
  const { resource, faults } = readResource(object, definition, target);
  if (faults) return { obstacles: faults };
  const obstacles = findingsOf(resource, context, previous).filter(
    (finding) => isRefusable(finding) && !passedOver.has(finding.rule),
  );
  return { resource, obstacles };
}

function findingsOf(
  value: unknown,
  { target, scope }: Context,
  previous: Resource | undefined,
): Finding[] {
  const settings = { ...target, rules: {} };
  const { findings } = checkObject(value, settings, { scope, previous: () => previous });
  return findings.filter(({ severity }) => severity !== 'info');
}

export async function judgeDeletion(
  { object, definition }: Admission,
  client: ClusterClient,
): Promise<Verdict> {
  const { name } = object.metadata;
  if (definition.kind !== 'NodePool' || typeof name !== 'string' || !isLabelValue(name)) return {};
  const options = { ...withinDeadline, metadataOnly: true };
  const lists = await Promise.all(
    [nodeLabel, desiredPoolLabel].map((label) =>
      client.list(builtIn.nodes, { ...options, labelSelector: `${label}=${name}` }),
    ),
  );
  const members = lists.flat().filter((node) => poolOf(node) === name);
  const names = [...new Set(members.map(({ metadata }) => metadata.name))].sort();
  if (names.length === 0) return {};
  return {
    denial: `The NodePool ${quote(name)} still has ${count(names.length, 'node')}: ${quoteSome(names)}. Move its nodes to another pool, or delete them, first.`,
  };
}
