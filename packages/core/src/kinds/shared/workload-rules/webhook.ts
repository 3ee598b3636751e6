import { hasTrait, kubernetesLibraryOf, kubernetesShape } from '@yurt-toolkit/schemas';
import {
  checkAmountsDecode,
  checkLonePod,
  Field,
  validateWorkload,
} from '../../../kubernetes/index.js';
import { type Finding, formatPath } from '../../../model/index.js';
import { stepsOfTweaks } from '../../app-set/tweaks.js';
import { isError } from '../../catalogue.js';
import { checkStartupProbes } from '../pod-defaults.js';
import { type BaseWorkload, fromResource } from '../render/base-workload.js';
import { Build } from '../render/build.js';
import { podSpecPath } from '../render/keys.js';
import { placeholders } from '../render/placeholders.js';
import { plainPool } from '../render/pools.js';
import type { RenderPlan } from '../render/render-plan.js';
import { runsAsBeta, type Template } from '../render/resource.js';
import type { Step } from '../render/steps.js';
import { type Context, foundOnlyByWebhook, nameOf } from '../rule.js';
import { type Fault, faultsOf } from './blame.js';
import { validatorFor } from './library.js';
import { isFaulty } from './steps.js';

type Judge = typeof validateWorkload;

const judgePods: Judge = ({ spec }, options, report) =>
  checkLonePod(spec?.template ?? {}, Field.of(['spec', 'template'], report, options));

/** Of a workload, the v1alpha1 webhooks check only the selector, and a little of a StatefulSet's pods. */
const judgeOutline: Judge = (workload, options, report) =>
  validateWorkload(workload, options, (finding) => {
    const { rule, path } = finding;
    const isOfPods = workload.kind === 'StatefulSet' && path[1] === 'template';
    if (isOfPods || path[1] === 'selector' || rule === 'selector-mismatch') report(finding);
  });

const noPool = plainPool('');

/** OpenYurt's webhooks do not judge the real render, and refuse some of what would run. */
export function checkAsWebhook(plan: RenderPlan, context: Context): void {
  const { resource, template, tweaks, target } = plan;
  if (!hasTrait(target, 'upstreamWorkloadWebhooks')) return;
  if (runsAsBeta(resource, target)) {
    const alone = tweaks.length === 0 ? [[]] : tweaks.map((tweak) => stepsOfTweaks([tweak]));
    checkBare(plan, alone, validateWorkload, context);
  } else if (template.kind === 'Deployment') {
    const pod = Field.of([...template.path, ...podSpecPath], context.report);
    checkStartupProbes(template.spec.template?.spec, pod);
    checkBare(plan, [[]], judgePods, context);
  }
}

/** Counts also the refusals that `checkAsWebhook` leaves to the checks of the render. */
export function isAdmitted(plan: RenderPlan, context: Context): boolean {
  const { resource, template, target } = plan;
  const found: Finding[] = [];
  const probe: Context = { ...context, report: (finding) => found.push(finding) };
  checkAsWebhook(plan, probe);
  const shape = kubernetesShape(`${template.kind}Spec`);
  checkAmountsDecode(template.spec, shape, Field.of([], probe.report));
  if (!runsAsBeta(resource, target)) checkBare(plan, [[]], judgeOutline, probe);
  return !found.some(isError);
}

function checkBare(
  plan: RenderPlan,
  stepLists: readonly (readonly Step[])[],
  judge: Judge,
  context: Context,
): void {
  const { template, shape, target } = plan;
  if (target.openyurt === 'embedded') return;
  const base = bareBase(template);
  const kubernetes = kubernetesLibraryOf(target.openyurt);
  const asWebhook = validatorFor(plan, { kubernetes, webhook: true }, judge);
  for (const steps of stepLists) {
    if (steps.some(isFaulty)) continue;
    const build = new Build(base, steps, noPool, { shape, target, decodesOverOld: true });
    const faults = faultsOf(build, asWebhook).filter(({ finding }) => isError(finding));
    if (faults.length === 0) continue;
    const asServer = validatorFor(plan, { kubernetes: target.kubernetes }, judge);
    reportRefusals(faults, faultsOf(build, asServer), context);
  }
}

/** What a server would refuse as well, and what only the webhook's library does, have a rule each. */
function reportRefusals(
  faults: readonly Fault[],
  byServer: readonly Fault[],
  { target, report }: Context,
): void {
  const certain = new Set(byServer.map(({ finding }) => formatPath(finding.path)));
  const webhook = `The webhook of ${nameOf(target)}`;
  for (const fault of faults) {
    const { path, anchor } = fault.finding;
    if (certain.has(formatPath(path))) {
      report({ rule: 'refused-by-webhook', path, anchor, message: `${webhook} ${refusal(fault)}` });
    } else {
      report(foundOnlyByWebhook(fault.finding, target));
    }
  }
}

function refusal({ finding, step }: Fault): string {
  if (step === undefined) {
    return `checks the template before anything is added to it for a pool, and refuses it. ${finding.message}`;
  }
  const usesName = step.action === 'patch' && step.placeholder !== undefined;
  const method =
    usesName && finding.rule !== 'patch-does-not-apply'
      ? `checks this tweak with nothing in place of ${placeholders.tweak}`
      : 'applies each tweak alone to the bare template spec, with no metadata and nothing added for the pool';
  return `${method}, and refuses it. ${finding.message}`;
}

function bareBase({ kind, path, spec }: Template): BaseWorkload {
  const workload = { apiVersion: 'apps/v1', kind, metadata: {}, spec };
  return { workload, reserved: [], originOf: (inner) => fromResource(...path, ...inner) };
}
