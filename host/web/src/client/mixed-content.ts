const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost\.?)$/;

/** Whether a browser forbids this page to fetch `url`, or to open it as a WebSocket. */
export function isMixedContent(url: string | URL): boolean {
  const page = (globalThis as { location?: { protocol: string } }).location;
  if (page?.protocol !== 'https:') return false;
  try {
    const { protocol, hostname } = new URL(url);
    return (protocol === 'ws:' || protocol === 'http:') && !LOOPBACK.test(hostname);
  } catch {
    return false;
  }
}
