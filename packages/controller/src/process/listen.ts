import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@yurt-toolkit/cluster';
import { quote, UserError } from '@yurt-toolkit/core/model';

export interface Address {
  /** Absent for every interface. */
  readonly host?: string | undefined;
  readonly port: number;
}

export interface Listener {
  /** `host:port`, with the port that the system chose if 0 was asked for. */
  readonly address: string;
  close(): Promise<void>;
}

/** Reads `:8080`, `127.0.0.1:8080` or `[::1]:8080`. `0` means that nothing should listen. */
export function parseAddress(text: string, purpose: string): Address | undefined {
  if (text === '0') return undefined;
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]*)):(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65535) {
    throw new UserError(
      `${quote(text)} is not an address for ${purpose}. Use HOST:PORT or :PORT, or 0 to turn it off.`,
    );
  }
  return { host: bracketed ?? (plain === '' ? undefined : plain), port: Number(port) };
}

export async function listen(server: Server, address: Address, purpose: string): Promise<Listener> {
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    throw new UserError(
      `Cannot listen for ${purpose} (${messageOf(error)}). Choose another address, or stop what uses it.`,
    );
  }
  const { address: host, port, family } = server.address() as AddressInfo;
  return {
    address: family === 'IPv6' ? `[${host}]:${port}` : `${host}:${port}`,
    close: async () => {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
