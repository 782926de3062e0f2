import { mismatch } from './check.js';
import type * as wit from './host/types.js';
import { Team } from './seat.js';

/**
 * How a round, or the game, ends.
 *
 * @group run
 */
export type Verdict =
  | { readonly kind: 'complete' | 'draw' | 'next' }
  | { readonly kind: 'failed'; readonly reason: string }
  | { readonly kind: 'won'; readonly team: Team };

/**
 * Makes verdicts.
 *
 * @group run
 */
export const Verdict = {
  complete: { kind: 'complete' } as Verdict,
  draw: { kind: 'draw' } as Verdict,
  /** The round decided nothing, and another follows. */
  next: { kind: 'next' } as Verdict,
  /** The attempt failed. A retry follows if one is left. */
  failed: (reason: string): Verdict => ({ kind: 'failed', reason }),
  /** With no team it is a draw, which suits `run.leader`. */
  won: (team: Team | undefined): Verdict => (team ? { kind: 'won', team } : Verdict.draw),
} as const;

export function verdictToWit(verdict: Verdict): wit.Verdict {
  switch (verdict.kind) {
    case 'failed':
      return { tag: 'failed', val: verdict.reason };
    case 'won':
      return { tag: 'won', val: verdict.team.index };
    case 'complete':
    case 'draw':
    case 'next':
      return { tag: verdict.kind };
    default:
      throw mismatch(verdict, 'verdict', 'a Verdict');
  }
}

export function verdictFromWit(verdict: wit.Verdict): Verdict {
  if (verdict.tag === 'failed') return Verdict.failed(verdict.val);
  return verdict.tag === 'won' ? Verdict.won(Team.at(verdict.val)) : Verdict[verdict.tag];
}
