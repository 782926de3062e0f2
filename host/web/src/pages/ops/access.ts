/** What a key may do, so that the page offers nothing else. The API decides, by `RULES` in its `access.rs`. */

import type { Caller, Scope } from './wire.js';

interface Rule {
  /** A key needs one of them. With none, only the root key will do. */
  scopes: Scope[];
  forCreators?: boolean;
}

const RULES = {
  manageKeys: { scopes: [] },
  listMissions: { scopes: ['read'], forCreators: true },
  listRuns: { scopes: ['read'], forCreators: true },
  getUsage: { scopes: ['read'], forCreators: true },
  getReplay: { scopes: ['read'] },
  watchRun: { scopes: ['read'] },
  listVersions: { scopes: ['read', 'publish', 'operate'], forCreators: true },
  listServers: { scopes: ['read', 'operate'] },
  listQueues: { scopes: ['read', 'operate'] },
  listFailedWebhooks: { scopes: ['read', 'operate'] },
  endRun: { scopes: ['runs', 'operate'], forCreators: true },
  kickSeat: { scopes: ['runs', 'operate'], forCreators: true },
  removePlayer: { scopes: ['runs', 'operate'] },
  setCurrentVersion: { scopes: ['publish'], forCreators: true },
  setVersionState: { scopes: ['operate'] },
  listAudit: { scopes: ['operate'] },
  redeliverWebhook: { scopes: ['operate'] },
  closeRoom: { scopes: ['operate'] },
  manageServers: { scopes: ['operate'] },
} satisfies Record<string, Rule>;

export type Operation = keyof typeof RULES;

export function isAllowed(caller: Caller, operation: Operation): boolean {
  if (caller.key === 'root') return true;
  const { scopes, forCreators = false }: Rule = RULES[operation];
  return (forCreators || caller.creator === null) && scopes.some((scope) => caller.scopes.includes(scope));
}
