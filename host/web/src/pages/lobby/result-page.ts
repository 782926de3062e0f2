import type { LobbyResult } from '../../client/index.js';
import { el, fill, link, tinted } from '../common/dom.js';
import { awaitRecording, awaitResult } from '../common/party/results.js';
import { replayUrl } from '../common/party/urls.js';
import { resultTable } from '../common/result-table.js';
import { outcomeWords, reasonLine, resultNames } from '../common/words.js';
import { coverOf } from './cover.js';
import { backLink, MODE_COLORS, OUTCOME_TONES, Problem } from './parts.js';

/** One game's result, at an address that anyone in the lobby can open. */
export function resultPage(run: string): HTMLElement {
  const problem = new Problem();
  const card = Object.assign(el('section', 'panel result'), { hidden: true });
  const load = async () => {
    try {
      const answer = await awaitResult(run);
      const replay = el('div', 'actions', el('p', 'dim', 'Looking for the recording…'));
      showResult(card, answer, replay);
      const watch = link('Watch the replay', 'button primary', replayUrl(run));
      fill(replay, (await awaitRecording(answer)) ? watch : el('p', 'dim', 'This game has no recording.'));
    } catch (error) {
      problem.show(error, () => void load());
    }
  };
  void load();
  return el('main', 'narrow', backLink(), problem.element, card);
}

function showResult(card: HTMLElement, { result, mission }: LobbyResult, replay: HTMLElement): void {
  const headline = outcomeWords(result, mission);
  const reason = reasonLine(result);
  document.title = `${mission.title}: ${headline} · runhost`;
  fill(
    tinted(MODE_COLORS[mission.mode], card),
    coverOf(mission),
    el('p', 'eyebrow', mission.title),
    el('div', 'heading', el('h1', OUTCOME_TONES[result.outcome], headline), replay),
    reason && el('p', '', reason),
    resultTable({ result, mission, names: resultNames(result), seat: null }),
  );
  card.hidden = false;
}
