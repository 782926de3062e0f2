import type { Client, VoteInfo } from '../../../client/index.js';
import { el, setText } from '../../common/dom.js';
import { controlName } from '../input/key-names.js';
import { tapButton } from '../widgets/tap.js';
import { seatName, type Frame } from './frame.js';
import { votesOf, type Votes } from './votes.js';

/** The team's open vote to remove a player. */
export class Ballot {
  private readonly question = el('strong');
  private readonly tally = el('p', 'dim');
  private readonly yes = tapButton('small', () => this.cast(true));
  private readonly no = tapButton('small', () => this.cast(false));
  private readonly answers = el('div', 'actions', this.yes, this.no);
  readonly element = el('div', 'ballot', el('div', '', this.question, this.tally), this.answers);
  private readonly votes: Votes;

  constructor(
    private readonly client: Client,
    announce: (text: string) => void,
  ) {
    this.votes = votesOf(client);
    client.on('vote', (vote) => {
      const name = seatName(client, vote.target) ?? 'A player';
      if (vote.status !== 'open') announce(vote.status === 'passed' ? `${name} was voted out` : `${name} stays`);
    });
  }

  cast(yes: boolean): void {
    const vote = this.votes.open;
    if (vote && this.mayVote(vote)) this.client.vote(vote.target, yes);
  }

  update({ device, scheme }: Frame): void {
    const { client } = this;
    const vote = this.votes.open;
    this.element.hidden = !vote;
    if (!vote) return;
    const own = vote.target === client.welcome?.seat;
    const left = Math.max(0, Math.ceil((vote.endsAt - performance.now()) / 1000));
    setText(
      this.question,
      own ? 'Your team is voting to remove you' : `Remove ${seatName(client, vote.target) ?? 'them'}?`,
    );
    setText(this.tally, `${vote.yes.length} of ${vote.needed} votes · ${left} s left`);
    const hint = (answer: 'yes' | 'no') => {
      const control = controlName(device, scheme.binding(answer));
      return control && ` (${control})`;
    };
    setText(this.yes, `Yes${hint('yes')}`);
    setText(this.no, `No${hint('no')}`);
    this.answers.hidden = !this.mayVote(vote);
  }

  private mayVote({ target, yes, no }: VoteInfo): boolean {
    return ![target, ...yes, ...no].includes(this.client.welcome?.seat ?? target);
  }
}
