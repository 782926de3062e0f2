import type { MissionInfo } from '../../client/index.js';
import { button, el, fill, onChange, setText, withRole, type Child } from '../common/dom.js';
import { teamName } from '../common/words.js';
import { numberField, paramField, type Field } from './fields.js';
import type { Command, Param, Settings, Status } from './status.js';

const DEFAULTS: Settings = { params: {}, bots: null, seed: null, team: 0 };
const WHOLE = { type: 'integer', min: 0, max: Number.MAX_SAFE_INTEGER } as const;

/** All that decides the form's fields. */
interface Shape {
  teams: MissionInfo['teams'] | undefined;
  params: Record<string, Param>;
  settings: Settings;
}

/** The team, bots, seed and params that each run starts with. A field that is left empty takes its default. */
export class SettingsForm {
  private readonly fields = el('div', 'fields');
  private readonly botsInPlay = el('small', 'dim');
  private readonly seedInPlay = el('small', 'dim');
  private readonly trouble = withRole('alert', el('pre', 'bad'));
  readonly element = el('form', 'settings');
  private status: Status | null = null;
  private read = () => DEFAULTS;
  // What the author is typing outlasts polls, and builds that change none of this.
  private readonly reshape = onChange<Shape>(() => this.layOut());

  constructor(private readonly command: Command) {
    const reset = Object.assign(
      button('Defaults', '', () => void this.apply(DEFAULTS).then(() => this.layOut())),
      { type: 'button' },
    );
    const actions = el('div', 'actions', el('button', '', 'Apply and restart'), reset);
    const heading = el('h2', 'eyebrow', 'Settings');
    fill(this.element, el('section', '', heading, this.fields, el('footer', '', this.trouble, actions)));
    this.element.hidden = true;
    this.element.addEventListener('submit', (event) => {
      event.preventDefault();
      void this.apply(this.read());
    });
  }

  update(status: Status): void {
    const { info, params, settings, joinUrl, bots, seed } = (this.status = status);
    this.element.hidden = info === null;
    this.reshape({ teams: info?.teams, params, settings });
    setText(this.botsInPlay, joinUrl === null ? '' : `In play: ${bots}`);
    setText(this.seedInPlay, joinUrl === null ? '' : `In play: ${seed}`);
  }

  private async apply(settings: Settings): Promise<void> {
    setText(this.trouble, await this.command('PUT', 'dev/settings', settings));
  }

  private layOut(): void {
    if (!this.status?.info) return;
    const { info, params, settings } = this.status;
    const team = info.teams.length > 1 ? teamField(info, settings.team) : null;
    const bots = numberField(settings.bots, 'the fewest', WHOLE);
    const seed = numberField(settings.seed, 'new each run', WHOLE);
    const given = new Map(Object.entries(settings.params));
    const own = Object.entries(params).map(([name, param]) => ({ name, param, ...paramField(param, given.get(name)) }));
    fill(
      this.fields,
      team && row('Your team', team),
      row('Bots', bots, this.botsInPlay),
      row('Seed', seed, this.seedInPlay),
      ...own.map((field) => row(el('code', '', field.name), field, el('small', 'dim', field.param.description))),
    );
    this.read = () => {
      const values = own.map(({ name, read }) => [name, read()] as const).filter(([, value]) => value !== undefined);
      return {
        params: Object.fromEntries(values) as Settings['params'],
        bots: bots.read() ?? null,
        seed: seed.read() ?? null,
        team: team?.read() ?? 0,
      };
    };
  }
}

function teamField(mission: MissionInfo, chosen: number): Field<number> {
  const options = mission.teams.map((_, team) => new Option(teamName(mission, team), '', false, team === chosen));
  const control = el('select', '', ...options);
  return { control, read: () => control.selectedIndex };
}

function row(name: Child, { control }: Field<unknown>, hint?: HTMLElement): HTMLElement {
  return el('div', '', el('label', '', el('span', '', name), control), hint);
}
