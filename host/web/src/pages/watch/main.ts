import '../common/base.css';
import '../tool/tool.css';
import './watch.css';
import { el, fill, onChange, withRole } from '../common/dom.js';
import { Backend } from '../tool/backend.js';
import { GameFrame } from '../tool/game-frame.js';
import { resultSummary } from '../tool/result.js';
import { MarkList } from './mark-list.js';
import { markOf } from './marks.js';
import { Replay, type Status } from './replay.js';
import { Timeline } from './timeline.js';
import { Transport } from './transport.js';

const backend = new Backend('runhost replay watch');
const replay = new Replay(backend, show);
const game = new GameFrame({ tool: 'watch' });
const transport = new Transport(replay);
const timeline = new Timeline((change) => replay.change(change));
const list = new MarkList((change) => replay.change(change));
const problem = withRole('alert', el('section', 'problem'));
const showProblem = onChange((text: string | null) =>
  fill(problem, text && el('h2', 'eyebrow', 'The replay differs from the recording'), text && el('pre', '', text)),
);

fill(document.body, game.element, backend.alert);
replay.start();

function show(status: Status): void {
  if (!list.element.isConnected) layOut(status);
  transport.update(status);
  timeline.update(status);
  list.update(status.atS);
  showProblem(status.problem);
}

/** All that a recording fixes. */
function layOut({ mission, joinUrl, result, seats, marks: notes, durationS }: Status): void {
  const marks = notes.map((note) => markOf(note, seats));
  const summary = result
    ? resultSummary(result)
    : [el('p', 'dim', 'No result: the recording ends before the run did.')];
  document.title = `Replay of ${mission} · runhost`;
  document.body.prepend(
    el('header', '', el('h1', '', mission), el('p', 'dim', result ? `Replay of ${result.run}` : 'Replay')),
  );
  document.body.append(
    el('footer', '', transport.play, timeline.element, ...transport.choices),
    el('aside', '', problem, el('section', 'result', ...summary), list.element),
  );
  transport.showSeats(seats);
  timeline.showMarks(marks, durationS);
  list.showMarks(marks);
  game.join(joinUrl);
}
