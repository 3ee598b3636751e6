import { expect, it } from 'vitest';
import { withWebhookPodDefaults } from './pod-defaults.js';

it("differs from Kubernetes' defaults for regular containers and startup probes", () => {
  const probe = { httpGet: { port: 80 } };
  const container = { image: 'web:1', livenessProbe: probe, startupProbe: probe };
  const written = { initContainers: [container], containers: [container] };
  const { initContainers, containers } = withWebhookPodDefaults(written);
  expect(initContainers![0]!.imagePullPolicy).toBe('IfNotPresent');
  expect(containers![0]).toMatchObject({
    imagePullPolicy: 'Always',
    livenessProbe: { httpGet: { path: '/' } },
  });
  expect(containers![0]!.startupProbe).toEqual(probe);
});
