import { createServer, type Server } from 'node:http';
import type { Metrics } from '../runtime/metrics.js';
import type { ProcessStatus } from './options.js';

interface Page {
  readonly code: number;
  readonly body: string;
  readonly contentType?: string;
}

type Routes = ReadonlyMap<string, () => Page | Promise<Page>>;

/** A controller that waits for its CRD is named, but leaves the process healthy and ready. */
export function healthServer(status: () => ProcessStatus): Server {
  const readiness = (): Page => {
    const { ready, controllers } = status();
    const lines = Object.entries(controllers).map(
      ([name, { state, reason }]) => `${name}: ${state}${reason ? `. ${reason}` : ''}\n`,
    );
    return { code: ready ? 200 : 503, body: `${ready ? 'ok' : 'not ready'}\n${lines.join('')}` };
  };
  return serve(
    new Map([
      ['/healthz', (): Page => ({ code: 200, body: 'ok\n' })],
      ['/readyz', readiness],
    ]),
  );
}

export function metricsServer(metrics: Metrics): Server {
  const exposition = async (): Promise<Page> => ({
    code: 200,
    body: await metrics.exposition(),
    contentType: metrics.registry.contentType,
  });
  return serve(new Map([['/metrics', exposition]]));
}

function serve(routes: Routes): Server {
  const notFound = { code: 404, body: `Not found. Try ${[...routes.keys()].join(' or ')}.\n` };
  return createServer((request, response) => {
    const [path = ''] = (request.url ?? '').split('?');
    void Promise.resolve<Page>(routes.get(path)?.() ?? notFound).then((page) => {
      const contentType = page.contentType ?? 'text/plain; charset=utf-8';
      response.writeHead(page.code, { 'content-type': contentType }).end(page.body);
    });
  });
}
