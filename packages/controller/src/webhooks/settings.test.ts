import { describe, expect, it } from 'vitest';
import { webhookSettings } from './settings.js';

const outside = { namespace: 'edge', inCluster: false };

describe('webhookSettings', () => {
  it('leaves webhooks off by default', () => {
    expect(webhookSettings({}, outside)).toBeUndefined();
  });

  it("listens at the URL's host and port", () => {
    const settings = webhookSettings({ webhookUrl: 'https://[::1]:9443/' }, outside);
    expect(settings).toMatchObject({
      listenOn: { host: '::1', port: 9443 },
      failurePolicy: 'Ignore',
    });
    expect(settings?.addressOf('/mutate')).toEqual({ url: 'https://[::1]:9443/mutate' });
  });

  it('listens for a Service on every interface only in a cluster', () => {
    const listenOn = (inCluster: boolean) =>
      webhookSettings({ webhookService: 'hooks' }, { ...outside, inCluster })?.listenOn;
    expect(listenOn(true)).toEqual({ port: 10273 });
    expect(listenOn(false)).toEqual({ host: '127.0.0.1', port: 10273 });
  });

  it.each([
    [{ webhookUrl: 'http://localhost:1' }, /must be https/],
    [{ webhookUrl: 'https://localhost:1/path' }, /must be https/],
    [{ webhookUrl: 'localhost:1' }, /must be https/],
    [{ webhookUrl: 'https://localhost:1', webhookService: 'hooks' }, /not both/],
    [{ webhookService: 'edge/hooks' }, /not the name of a Service/],
    [{ webhookService: 'hooks', webhookAddr: '0' }, /must listen/],
    [{ webhookAddr: '127.0.0.1:1' }, /no address/],
  ])('refuses %j', (options, message) => {
    expect(() => webhookSettings(options, outside)).toThrow(message);
  });
});
