import type { MissionInfo, RunResult } from '../../client/index.js';
import { RoomFiles } from '../../client/room-files.js';
import { button, el, fill, onChange, setText, withRole } from '../common/dom.js';
import type { Layer } from '../common/embedding.js';
import { Backend, commandPass } from '../tool/backend.js';
import { GameFrame } from '../tool/game-frame.js';
import { resultSummary } from '../tool/result.js';
import { LogPanel } from './log-panel.js';

const POLL_MS = 300;

/** The answer of `GET /dev/status`. */
interface Status {
  /** Empty until a build has succeeded. */
  mission: string;
  building: boolean;
  problems: string | null;
  joinUrl: string | null;
  log: string[];
  result: RunResult | null;
}

type Ended = [RunResult, MissionInfo | undefined];

/** The game on the latest good build, with all that its author needs to know about it. */
export function openBench(): void {
  const backend = new Backend(commandPass('runhost mission dev'));
  const game = new GameFrame({ tool: 'dev' });
  const log = new LogPanel();
  const [title, state] = [el('h1'), withRole('status', el('p', 'state'))];
  const [problems, result] = [el('section', 'problem'), el('section', 'result')];
  const restart = button('Restart', 'primary', () => void backend.call('POST', 'dev/restart'));
  fill(
    document.body,
    el(
      'header',
      '',
      title,
      state,
      layerToggle('zones', 'Zones', game),
      layerToggle('colliders', 'Colliders', game),
      restart,
    ),
    game.element,
    backend.alert,
    el('aside', '', el('div', 'reports', problems, result), log.element),
  );

  const showProblems = onChange((text: string | null) =>
    fill(problems, text && el('h2', 'eyebrow', 'Build errors'), text && el('pre', '', text)),
  );
  const showResult = onChange((ended: Ended | null) => fill(result, ...(ended ? resultSummary(...ended) : [])));
  const missionOf = missionCache();
  const showGame = onChange((joinUrl: string | null) => {
    if (joinUrl === null) return;
    game.join(joinUrl);
    game.focus();
  });
  const showTitle = onChange((mission: string) => {
    setText(title, mission);
    document.title = `${mission} · runhost`;
  });

  void backend.poll(POLL_MS, async () => {
    const status = await backend.call<Status>('GET', 'dev/status');
    restart.disabled = !status?.mission || status.building;
    const [words, tone] = status ? stateOf(status) : ['Not connected', 'dim'];
    setText(state, words);
    state.className = `state ${tone}`;
    if (!status) return;
    showTitle(status.mission || 'Mission');
    showProblems(status.problems);
    showGame(status.joinUrl);
    log.show(status.log);
    showResult(status.result && [status.result, await missionOf(status.joinUrl)]);
  });
}

/** The names of teams and scores are in the room's scene. */
function missionCache(): (joinUrl: string | null) => Promise<MissionInfo | undefined> {
  let known: { joinUrl: string; mission?: MissionInfo } | null = null;
  return async (joinUrl) => {
    if (joinUrl !== null && joinUrl !== known?.joinUrl) {
      const scene = await new RoomFiles(joinUrl, { givesUp: true }).scene().catch(() => null);
      known = { joinUrl, mission: scene?.mission };
    }
    return known?.mission;
  };
}

function stateOf({ building, problems, joinUrl }: Status): [words: string, tone: string] {
  if (building || (problems === null && joinUrl === null)) return ['Building…', 'busy'];
  if (problems === null) return ['Up to date', 'good'];
  return [joinUrl ? 'The build failed: this is the last good one' : 'The build failed', 'bad'];
}

function layerToggle(layer: Layer, label: string, game: GameFrame): HTMLElement {
  const box = Object.assign(el('input'), { type: 'checkbox' });
  box.addEventListener('change', () => game.ask({ [layer]: box.checked ? 'on' : 'off' }));
  // After a click, Space should jump and not tick the box again. Someone who came by Tab keeps their place.
  box.addEventListener('click', () => {
    if (!box.matches(':focus-visible')) game.focus();
  });
  return el('label', '', box, label);
}
