import {
  type Field,
  hasField,
  type KindDefinition,
  latestRelease,
  type ObjectShape,
  type Range,
  type Release,
  releases,
  type Target,
} from '@yurt-toolkit/schemas';
import { defaultSettings, quote, type Settings, suggest, UserError } from '../../model/index.js';
import { chooseTarget } from '../identify/target.js';
import { availabilityOf, describeField, type FieldDescription, type Limits } from './describe.js';
import { nearestPathTo, objectIn } from './navigate.js';
import { findVersion, parseSubject, versionsByLikelihood } from './subject.js';

export interface ExplainOptions {
  /** With or without its group. Absent means the likeliest version that has the field. */
  readonly apiVersion?: string;
  readonly settings?: Settings;
}

/** A field, or a whole kind. Its limits include those of its kind and of the fields above it. */
export interface Explanation extends FieldDescription {
  readonly kind: string;
  readonly apiVersion: string;
  /** The field names below the kind; empty for the kind itself. */
  readonly path: readonly string[];
  /** The fields inside it that the target has. */
  readonly fields: readonly FieldDescription[];
}

/** A field on a path, as `name` of `parent`. */
interface Step {
  readonly parent: ObjectShape;
  readonly name: string;
  readonly field: Field;
}

/** A path followed in one version of a kind, for as long as it names fields. */
interface Trail {
  readonly definition: KindDefinition;
  readonly steps: readonly Step[];
  /** The object whose fields could come next. */
  readonly end: ObjectShape | undefined;
}

/** Documents a dotted path such as `yurtappset.spec.workload`. */
export function explainField(text: string, options: ExplainOptions = {}): Explanation {
  const { apiVersion, settings = defaultSettings } = options;
  const { kind, names } = parseSubject(text);
  const trails = versionsByLikelihood(kind, settings).map((version) => follow(version, names));
  const furthest = trails.reduce((best, trail) =>
    trail.steps.length > best.steps.length ? trail : best,
  );
  const chosen = apiVersion === undefined ? furthest : follow(findVersion(kind, apiVersion), names);
  if (chosen.steps.length < names.length) throw unknownField(chosen, furthest, names);
  return explain(chosen, settings);
}

function follow(definition: KindDefinition, names: readonly string[]): Trail {
  const steps: Step[] = [];
  let end: ObjectShape | undefined = definition.shape;
  for (const name of names) {
    const field: Field | undefined = end?.fields.get(name);
    if (end === undefined || field === undefined) break;
    steps.push({ parent: end, name, field });
    end = objectIn(field.shape);
  }
  return { definition, steps, end };
}

function explain({ definition, steps, end }: Trail, settings: Settings): Explanation {
  const { target } = chooseTarget(definition, settings);
  const last = steps.at(-1);
  const isServed = settings.openyurt === 'auto' || settings.openyurt === target.openyurt;
  return {
    ...((last && describeField(last.parent, last.name, target)) ?? describeKind(definition)),
    availability: availabilityOf(limitsAlong(definition, steps)),
    available: isServed && steps.every(({ field }) => hasField(field, target)),
    kind: definition.kind,
    apiVersion: definition.apiVersion,
    path: steps.map(({ name }) => name),
    fields: end ? describeFields(end, target) : [],
  };
}

function describeKind({ kind, description, shape }: KindDefinition): FieldDescription {
  const type = shape.name;
  return { name: kind, type, description, required: false, available: true, values: [] };
}

function describeFields(parent: ObjectShape, target: Target): FieldDescription[] {
  return [...parent.fields.keys()]
    .flatMap((name) => describeField(parent, name, target) ?? [])
    .filter(({ available }) => available);
}

/** An inner limit, where there is one, is narrower than those above it. */
function limitsAlong({ served }: KindDefinition, steps: readonly Step[]): Limits {
  const fields = steps.map(({ field }) => field);
  const embeddedOnly = served.length === 0 || fields.some((field) => field.embeddedOnly);
  const releaseRanges = [rangeOf(served), ...fields.map((field) => field.releases)];
  return {
    embeddedOnly,
    releases: embeddedOnly ? undefined : innermost(releaseRanges),
    kubernetes: innermost(fields.map((field) => field.kubernetes)),
  };
}

function innermost<T>(ranges: (Range<T> | undefined)[]): Range<T> | undefined {
  const since = ranges.findLast((range) => range?.since !== undefined)?.since;
  const until = ranges.findLast((range) => range?.until !== undefined)?.until;
  return (since ?? until) === undefined ? undefined : { since, until };
}

function rangeOf(served: readonly Release[]): Range<Release> {
  return {
    since: served.includes(releases[0]) ? undefined : served[0],
    until: served.includes(latestRelease) ? undefined : served.at(-1),
  };
}

function unknownField(trail: Trail, furthest: Trail, names: readonly string[]): UserError {
  const { definition, steps, end } = trail;
  const parent = [definition.kind.toLowerCase(), ...names.slice(0, steps.length)].join('.');
  const name = names[steps.length] ?? '';
  const cause = `${parent} has no field ${quote(name)} in ${definition.apiVersion}.`;
  if (furthest.steps.length > steps.length) {
    return new UserError(
      `${cause} Ask for the API version ${furthest.definition.apiVersion}, which has it.`,
    );
  }
  if (end === undefined) {
    return new UserError(`${cause} The schema ends there: explain ${parent} itself.`);
  }
  const likely = suggest(name, end.fields.keys());
  const meant = likely?.certain
    ? likely.word
    : (nearestPathTo(name, end)?.join('.') ?? likely?.word);
  const nextStep = meant
    ? `Did you mean ${parent}.${meant}?`
    : `Explain ${parent} to list its fields.`;
  return new UserError(`${cause} ${nextStep}`);
}
