import { X509Certificate } from 'node:crypto';

export interface Certificate {
  readonly pem: string;
  /** In milliseconds since 1970. */
  readonly expiry: number;
}

/** The certificates of a PEM bundle that can be read. */
export function certificatesIn(bundle: string): Certificate[] {
  const blocks = bundle.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? [];
  return blocks.flatMap((block) => {
    try {
      return [{ pem: `${block}\n`, expiry: Date.parse(new X509Certificate(block).validTo) }];
    } catch {
      return [];
    }
  });
}
