import { setGlobalProxyFromEnv } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { resolveProxyEnvironment } from './system-proxy';

export const HUGGING_FACE = 'https://huggingface.co';

/** Too Many Requests, Bad Gateway, Service Unavailable and Gateway Timeout. */
const RETRIED_STATUSES = [429, 502, 503, 504];
const MAX_RETRY_COUNT = 3;
const FIRST_RETRY_DELAY_MS = 1000;
/** A server that asks for a longer delay is not retried. */
const MAX_RETRY_DELAY_MS = 60_000;

/** `fetch` removes the header when a redirect leaves the origin. */
export function getAuthorizationHeaders(url: string): Record<string, string> {
  const token = process.env.HF_TOKEN?.trim();
  return token && new URL(url).origin === HUGGING_FACE ? { authorization: `Bearer ${token}` } : {};
}

/** Retry-After is in seconds, or is a date. Without it, the delay doubles with each retry. */
function getRetryDelayMs({ headers }: Response, retryCount: number): number {
  const value = headers.get('retry-after') ?? '';
  const requestedMs = /^\d+$/.test(value) ? 1000 * Number(value) : Date.parse(value) - Date.now();
  return Number.isNaN(requestedMs) ? FIRST_RETRY_DELAY_MS * 2 ** retryCount : Math.max(requestedMs, 0);
}

/** A proxy that inspects TLS signs its certificates with an authority that only the system's store holds. */
async function fetchThroughProxy(url: string, init: RequestInit): Promise<Response> {
  if (url.startsWith('https:')) setDefaultCACertificates([...getCACertificates(), ...getCACertificates('system')]);
  const restoreProxy = setGlobalProxyFromEnv(await resolveProxyEnvironment(url));
  // `fetch` takes the proxy when it is called, and retains it for redirects.
  const response = fetch(url, init);
  restoreProxy();
  return response;
}

/** Requests `url` through the proxy of the environment or the system, and retries a busy server. */
export async function fetchWithRetries(
  url: string,
  headers: Record<string, string>,
  signal?: AbortSignal,
): Promise<Response> {
  for (let retryCount = 0; ; retryCount++) {
    const response = await fetchThroughProxy(url, { signal, headers: { ...headers, ...getAuthorizationHeaders(url) } });
    const delayMs = getRetryDelayMs(response, retryCount);
    if (!RETRIED_STATUSES.includes(response.status) || retryCount === MAX_RETRY_COUNT || delayMs > MAX_RETRY_DELAY_MS)
      return response;
    await response.body?.cancel();
    await sleep(delayMs, undefined, { signal });
  }
}
