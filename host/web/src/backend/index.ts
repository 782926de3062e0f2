/** The API for a game's backend: `openapi-fetch`, with types that are generated from the OpenAPI document. */

import createClient, { defaultBodySerializer, type Client } from 'openapi-fetch';
import type { components, paths } from './schema.js';

export type { paths };
/** The API's bodies by name, such as `Schemas['RunResult']`. */
export type Schemas = components['schemas'];
export type Api = Client<paths>;

export interface ApiOptions {
  /** The server's address, without `/api/v1`. */
  url: string;
  /** An API key. It must never reach a player's browser. */
  key: string;
  /** In place of the global one: for time-outs, retries or tracing. */
  fetch?: (request: Request) => Promise<Response>;
}

/** Each call resolves to `{ data, error, response }`, and rejects only if no readable answer came. */
export function createApi({ url, key, fetch }: ApiOptions): Api {
  return createClient<paths>({
    baseUrl: `${url.replace(/\/+$/, '')}/api/v1`,
    headers: { Authorization: `Bearer ${key}` },
    // An artifact goes as its bytes.
    bodySerializer: (body: unknown): unknown => (body instanceof Blob ? body : defaultBodySerializer(body)),
    fetch,
  });
}

/** The `data` of a call. Any answer but a 2xx is thrown as an `ApiError`. */
export async function unwrap<Data>(
  call: Promise<{ data?: Data; error?: unknown; response: Response }>,
): Promise<Exclude<Data, undefined>> {
  const { data, error, response } = await call;
  if (!response.ok) throw new ApiError(response.status, error);
  return data as Exclude<Data, undefined>;
}

export class ApiError extends Error {
  override readonly name = 'ApiError';
  /** Null if the answer is not the API's own, but a proxy's, say. */
  readonly code: Schemas['ErrorCode'] | null;
  /** Whether the same request can succeed later. */
  readonly retryable: boolean;

  constructor(
    readonly status: number,
    body: unknown,
  ) {
    const refusal = isErrorBody(body) ? body : undefined;
    super(refusal?.message ?? `the server answered ${status}`);
    this.code = refusal?.code ?? null;
    this.retryable = refusal?.retryable ?? (status >= 500 || status === 429);
  }
}

function isErrorBody(body: unknown): body is Schemas['ErrorBody'] {
  return typeof body === 'object' && body !== null && 'code' in body && typeof body.code === 'string';
}
