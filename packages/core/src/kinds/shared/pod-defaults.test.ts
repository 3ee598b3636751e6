import { expect, it } from 'vitest';
import { withWebhookPodDefaults } from './pod-defaults.js';

it("differs from Kubernetes' defaults for regular containers and startup probes", () => {
  const probe = { httpGet: { port: 80 } };
  const container = { image: 'web:1', livenessProbe: probe, startupProbe: probe };
  const written = { initContainers: [container], containers: [container] };
  const { initContainers, containers } = withWebhookPodDefaults(written, { openyurt: '1.6' });
  expect(initContainers![0]!.imagePullPolicy).toBe('IfNotPresent');
  expect(containers![0]).toMatchObject({
    imagePullPolicy: 'Always',
    livenessProbe: { httpGet: { path: '/' } },
  });
  expect(containers![0]!.startupProbe).toEqual(probe);
});

it('gives no defaults to an ephemeral volume, nor from 1.6.1 to an iSCSI one', () => {
  const volumes = [
    { name: 'a', ephemeral: { volumeClaimTemplate: { spec: {} } } },
    { name: 'b', iscsi: { targetPortal: 'disks', iqn: 'iqn.2020-01.com.example', lun: 0 } },
  ];
  const volumesFor = (openyurt) =>
    withWebhookPodDefaults({ containers: [], volumes }, { openyurt }).volumes;
  expect(volumesFor('1.6')).toEqual(volumes);
  expect(volumesFor('1.5')).toEqual([
    volumes[0],
    { name: 'b', iscsi: { ...volumes[1]!.iscsi, iscsiInterface: 'default' } },
  ]);
});
