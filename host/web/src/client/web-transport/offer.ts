/** Where and how a join URL's server takes WebTransport. */
export interface Offer {
  address: string;
  /** Of a session, with the token. */
  url: string;
  /** The SHA-256 hashes of the server's certificates. */
  certificates: Uint8Array[];
  /** What a proxy puts before the server's own paths. A session goes past the proxy. */
  prefix: string;
}

interface Claims {
  webTransport?: { certificates: string[]; address?: string | null } | null;
}

/** Null if the token makes none, or can't be read: it is the server that judges a token. */
export function offerOf(joinUrl: string): Offer | null {
  try {
    const { protocol, hostname, port, pathname, searchParams } = new URL(joinUrl);
    const token = searchParams.get('token') ?? '';
    const { webTransport } = JSON.parse(new TextDecoder().decode(fromBase64(token.split('.')[1] ?? ''))) as Claims;
    const [, prefix, room] = /^(.*)(\/rooms\/[^/]+)\/ws$/.exec(pathname) ?? [];
    if (!webTransport || prefix === undefined || room === undefined) return null;
    const address = webTransport.address ?? `${hostname}:${port || (protocol === 'wss:' ? '443' : '80')}`;
    const url = `https://${address}${room}/wt?token=${encodeURIComponent(token)}`;
    return { address, url, certificates: webTransport.certificates.map(fromBase64), prefix };
  } catch {
    return null;
  }
}

/** Takes both alphabets. */
function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
}
