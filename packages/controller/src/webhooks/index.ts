import type { Server } from 'node:https';
import type { ClusterClient } from '@yurt-toolkit/cluster';
import { createScope } from '@yurt-toolkit/core/kinds';
import type { Kind } from '@yurt-toolkit/schemas';
import { targetOn } from '../controllers/shared/index.js';
import type { Manager } from '../process/manager.js';
import type { ControllerDefinition, Environment } from '../runtime/controller.js';
import { CrdMonitor } from '../runtime/crds.js';
import { type Admission, admissionRoute, leavesSpecAlone, type Verdict } from './admission.js';
import { conversionRoute } from './conversion.js';
import { addDefaults } from './defaulting.js';
import { judgeAdmin } from './platform-admin.js';
import { convertedKinds, Registrar } from './registrar.js';
import { paths } from './registration.js';
import { hangUpOnAbort, webhookServer } from './server.js';
import type { WebhookSettings } from './settings.js';
import { judgeDeletion, judgeWrite } from './validation.js';

export interface WebhookContext extends Environment {
  readonly controllers: readonly ControllerDefinition[];
  readonly client: ClusterClient;
  readonly namespace: string;
  readonly manager: Manager;
  readonly signal: AbortSignal;
}

export interface Webhooks {
  readonly server: Server;
  readonly registrar: Registrar;
}

/** The caller makes the server listen, and then starts the registrar. */
export function createWebhooks(
  settings: WebhookSettings,
  {
    controllers,
    kubernetes,
    edgexCatalogue: catalogue,
    manager,
    metrics,
    signal,
    ...context
  }: WebhookContext,
): Webhooks {
  const { client, log } = context;
  const { caches, changes } = manager;
  const target = targetOn(kubernetes);
  const kinds = admittedKinds(controllers);
  const crds = new CrdMonitor([...kinds, ...convertedKinds], caches, changes, signal);

  const mutate = (admission: Admission): Verdict => {
    const state = crds.stateOf(admission.definition.kind);
    return addDefaults(admission, state && 'crd' in state ? state.crd : undefined, target);
  };
  const validate = async (admission: Admission): Promise<Verdict> => {
    if (admission.operation === 'DELETE') return judgeDeletion(admission, client);
    if (leavesSpecAlone(admission)) return {};
    if (admission.definition.kind === 'PlatformAdmin') {
      return judgeAdmin(admission, { client, crds, target, catalogue });
    }
    // Other objects have no say, where they need none: the order of applying must not matter.
    return judgeWrite(admission, { target, scope: createScope([]) });
  };
  const routes = new Map([
    [paths.mutate, admissionRoute(mutate, settings.failurePolicy, log)],
    [paths.validate, admissionRoute(validate, settings.failurePolicy, log)],
    [paths.convert, conversionRoute],
  ]);

  const server = webhookServer(routes, metrics, log);
  hangUpOnAbort(server, signal);
  const registrar = new Registrar({
    ...context,
    settings,
    kinds,
    crds,
    changes,
    role: () => manager.role,
    serveWith: (certificate) => server.setSecureContext(certificate),
  });
  return { server, registrar };
}

/** The kind that each controller runs, and overriders if any honours them. */
function admittedKinds(controllers: readonly ControllerDefinition[]): Kind[] {
  const overrider = 'YurtAppOverrider';
  const own = controllers.flatMap(({ kinds }) => kinds.slice(0, 1));
  const isHonoured = controllers.some(({ optionalKinds }) => optionalKinds?.includes(overrider));
  return isHonoured ? [...own, overrider] : own;
}
