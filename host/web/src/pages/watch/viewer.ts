import { el, fill, link, onChange, withRole } from '../common/dom.js';
import { LOBBY_URL, resultUrl } from '../common/party/urls.js';
import { Backend, type Pass } from '../tool/backend.js';
import { GameFrame } from '../tool/game-frame.js';
import { resultSummary } from '../tool/result.js';
import { MarkList } from './mark-list.js';
import { markOf, seatNames } from './marks.js';
import { Replay, type Status } from './replay.js';
import { ReplayLog } from './replay-log.js';
import { Timeline } from './timeline.js';
import { Transport } from './transport.js';

/** How a guest came from the lobby. */
export interface Visit {
  run: string;
  /** Whom to follow at first, if the run has such a seat. */
  seat: number;
}

/** The replay page: the game in its frame, the controls, the result, the marks and the log. */
export class Viewer {
  private readonly backend: Backend;
  private readonly replay: Replay;
  private readonly transport: Transport;
  private readonly game = new GameFrame({ tool: 'watch' });
  private readonly timeline = new Timeline((change) => this.replay.change(change));
  private readonly list = new MarkList((change) => this.replay.change(change));
  private readonly problem = withRole('alert', el('section', 'problem'));
  private readonly showProblem = onChange((text: string | null) => {
    const heading = el('h2', 'eyebrow', 'The replay differs from the recording');
    fill(this.problem, text && heading, text && el('pre', '', text));
  });
  private log: ReplayLog | null = null;
  private shown: Status | null = null;

  constructor(
    pass: Pass,
    private readonly visit: Visit | null,
  ) {
    this.backend = new Backend(pass);
    this.replay = new Replay(this.backend, (status) => this.show(status));
    this.transport = new Transport(this.replay);
  }

  start(): void {
    fill(document.body, this.game.element, this.backend.alert);
    this.game.shareGestures();
    this.replay.start();
  }

  private show(status: Status): void {
    const before = this.shown;
    this.shown = status;
    if (!before) this.layOut(status);
    else if (before.joinUrl !== status.joinUrl) {
      // The server had closed the replay, and has opened it anew at its start.
      void this.replay.change({ atS: before.atS, speed: before.speed, follow: before.follow });
    }
    this.game.join(status.joinUrl);
    this.transport.update(status);
    this.timeline.update(status);
    this.list.update(status.atS);
    this.log?.update(status.atS);
    this.showProblem(status.problem);
  }

  /** All that a recording fixes. */
  private layOut(status: Status): void {
    const { mission, result, seats, durationS } = status;
    const { transport, timeline, list, visit } = this;
    const names = seatNames(seats);
    const marks = status.marks.map((note) => markOf(note, names));
    const summary = result
      ? resultSummary(result, mission, (seat) => names[seat])
      : [el('p', 'dim', 'No result: the recording ends before the run did.')];
    document.title = `Replay of ${mission.title} · runhost`;
    document.body.prepend(this.header(status));
    document.body.append(
      el('footer', '', transport.play, timeline.element, ...transport.choices),
      el('aside', '', this.problem, el('section', 'result', ...summary), list.element),
    );
    transport.showSeats(seats, names);
    timeline.showMarks(marks, durationS);
    list.showMarks(marks);
    if (status.hasLog) this.showLog();
    // A reload finds the replay where it was.
    if (visit && status.atS === 0) this.cue(status, visit.seat);
  }

  private showLog(): void {
    this.log = new ReplayLog((atS) => void this.replay.change({ atS }));
    this.game.element.after(this.log.element);
    this.log.load(this.backend);
  }

  private header({ mission, result }: Status): HTMLElement {
    const title = el('h1', '', mission.title);
    const { detour } = this.transport;
    if (this.visit) {
      const ways = el('nav', 'ways', link('Result', '', resultUrl(this.visit.run)), link('Lobby', '', LOBBY_URL));
      return el('header', '', title, el('p', 'dim', 'Replay'), detour, ways);
    }
    const version = `${mission.id}@${mission.version}`;
    return el('header', '', title, el('p', 'dim', result ? `Replay of ${result.run} · ${version}` : version), detour);
  }

  /** A guest is spared the wait for everyone to load. */
  private cue({ marks, seats }: Status, seat: number): void {
    const live = marks.find(({ kind, text }) => kind === 'phase' && text === 'live');
    void this.replay.change({ atS: live?.atS ?? 0, follow: seats[seat] ? seat : 0 });
  }
}
