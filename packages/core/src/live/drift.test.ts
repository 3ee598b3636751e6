import { describe, expect, it } from 'vitest';
import { driftOf } from './drift.js';

const inPods = (spec: object) => ({
  kind: 'Deployment',
  spec: { strategy: {}, template: { metadata: {}, spec } },
});
const ownedInPods = (fields: object) => ({ 'f:spec': { 'f:template': { 'f:spec': fields } } });
const ownedInApp = (fields: object) =>
  ownedInPods({ 'f:containers': { 'k:{"name":"app"}': { '.': {}, ...fields } } });
const app = (fields = {}) => inPods({ containers: [{ name: 'app', resources: {}, ...fields }] });

function drift(live: object, rendered: object, made: object, others?: object, wasGiven = true) {
  const managedFields = [
    { manager: 'yurt-toolkit-controller', fieldsV1: made },
    ...(others ? [{ manager: 'kubectl-edit', fieldsV1: others }] : []),
  ];
  return driftOf({ ...live, metadata: { managedFields } } as never, rendered, wasGiven).map(
    ({ change, path }) => `${change} ${path.replace('spec.template.spec.', '')}`,
  );
}

describe('the drift of a removal', () => {
  const probed = app({ readinessProbe: { tcpSocket: { port: 80 } } });

  it('names the topmost field that is gone', () => {
    expect(drift(app(), probed, ownedInApp({}))).toEqual([
      'removed containers[app].readinessProbe',
    ]);
  });

  it('names an item of a keyed list', () => {
    const [a, b] = [{ name: 'A' }, { name: 'B' }];
    const made = ownedInApp({ 'f:env': { 'k:{"name":"B"}': {} } });
    expect(drift(app({ env: [b] }), app({ env: [a, b] }), made)).toEqual([
      'removed containers[app].env[A]',
    ]);
  });

  it('is not claimed for a render that the workload has yet to get', () => {
    expect(drift(app(), probed, ownedInApp({}), undefined, false)).toEqual([]);
  });

  it('leaves out what admission has dropped', () => {
    const [http, dns] = [{ containerPort: 80 }, { containerPort: 53 }];
    const made = ownedInApp({ 'f:ports': { 'k:{"containerPort":53,"protocol":"TCP"}': {} } });
    expect(drift(app({ ports: [http] }), app({ ports: [http, dns] }), made)).toEqual([]);
    expect(drift(app(), probed, ownedInApp({ 'f:readinessProbe': {} }))).toEqual([]);
  });

  it('leaves out empty values, which the server does not store', () => {
    const spelled = app({ env: [], tty: false, workingDir: '' });
    expect(drift(app(), spelled, ownedInApp({}))).toEqual([]);
  });

  it('gives way to the change of a value that has one owner', () => {
    const [live, rendered] = [{ disk: 'ssd' }, { pool: 'a' }].map((nodeSelector) =>
      inPods({ nodeSelector }),
    );
    const others = ownedInPods({ 'f:nodeSelector': {} });
    expect(drift(live, rendered, ownedInPods({}), others)).toEqual(['changed nodeSelector']);
  });
});
