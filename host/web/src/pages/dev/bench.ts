import { el, fill, onChange, setText, withRole } from '../common/dom.js';
import { Backend, commandPass } from '../tool/backend.js';
import { GameFrame } from '../tool/game-frame.js';
import { layerToggles } from './layers.js';
import { LiveLog } from './live-log.js';
import { Reports } from './reports.js';
import { RunControls } from './run-controls.js';
import { SettingsForm } from './settings-form.js';
import type { Command, Status } from './status.js';
import { Teleporter } from './teleporter.js';

const POLL_MS = 300;

/** The game on the latest good build, with all that its author needs to know about it and to steer it. */
export function openBench(): void {
  const backend = new Backend(commandPass('runhost mission dev'));
  const game = new GameFrame({ tool: 'dev' });
  const command: Command = async (method, path, body) => {
    const trouble = await backend.command(method, path, body);
    if (!trouble) game.focus();
    return trouble;
  };
  const [title, state] = [el('h1'), withRole('status', el('p', 'state'))];
  const controls = new RunControls(command);
  const teleporter = new Teleporter(command);
  const settings = new SettingsForm(command);
  const reports = new Reports();
  const log = new LiveLog();
  game.onKey((event) => controls.keyDown(event));
  fill(
    document.body,
    el('header', '', title, state, controls.element),
    game.element,
    backend.alert,
    el('aside', 'tools', layerToggles(game), teleporter.element, settings.element),
    el('aside', 'output', reports.element, log.element),
  );

  const showGame = onChange((joinUrl: string | null) => {
    if (joinUrl === null) return;
    game.join(joinUrl);
    if (!settings.element.contains(document.activeElement)) game.focus();
  });
  const showTitle = onChange((mission: string) => {
    setText(title, mission);
    document.title = `${mission} · runhost`;
  });

  void backend.poll(POLL_MS, async () => {
    const status = await backend.call<Status>('GET', 'dev/status');
    const [words, tone] = status ? stateOf(status) : ['Not connected', 'dim'];
    setText(state, words);
    state.className = `state ${tone}`;
    controls.update(status);
    if (!status) return;
    showTitle(status.mission || 'Mission');
    showGame(status.joinUrl);
    for (const panel of [teleporter, settings, reports, log]) panel.update(status);
  });
}

function stateOf({ building, problems, refusal, joinUrl }: Status): [words: string, tone: string] {
  if (building) return ['Building…', 'busy'];
  if (problems !== null) return [joinUrl ? 'The build failed: this is the last good one' : 'The build failed', 'bad'];
  if (refusal !== null) return ['Built, but the settings don’t suit it', 'bad'];
  return joinUrl === null ? ['Building…', 'busy'] : ['Up to date', 'good'];
}
